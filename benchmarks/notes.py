"""How often chat finds a note that is asked for in other words, and shows or changes a wrong one.

The notes and their questions are model-written. The unrelated sentences are public ones that people wrote.
"""

import asyncio
import re
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from benchmarks.harness import verdict
from bot.core.config import load_settings
from bot.core.context import Context
from bot.memory import answers, notes
from bot.memory.notes import parse_memory
from bot.startup import open_app
from bot.text import embedding_model
from bot.text.embedding_model import DEFAULT_MODEL
from domain.members import Member
from domain.time import DAY
from storage import members
from storage.memory import embeddings, index

ROOT = Path(__file__).parent.parent
SETS = ROOT / "tests" / "memory" / "notes"
SAMPLES = ROOT.parent / "shared" / "samples" / "language"
SAMPLED = 1_000  # sentences of each public set
MEMBERS = 8  # who share the self-descriptions

_QUESTION = re.compile(r"(?:what|when|where|who|which|why|how|is|are|do|does|did|will)\b", re.I)

Embed = Callable[[str], list[float] | None]


@dataclass
class Notes:
    """Each sentence comes with the id of its note."""

    texts: list[str] = field(default_factory=list)
    questions: list[tuple[str, int]] = field(default_factory=list)
    updates: list[tuple[str, int]] = field(default_factory=list)
    others: list[tuple[str, int]] = field(default_factory=list)


def read_notes(name: str) -> Notes:
    notes = Notes()
    kinds = {"?": notes.questions, ">": notes.updates, "!": notes.others}
    for line in (SETS / f"{name}.txt").read_text("utf-8").splitlines():
        if line[0] in kinds:
            kinds[line[0]].append((line[2:], len(notes.texts)))
        elif line[0] != "#":
            notes.texts.append(line)
    return notes


def vector_of(text: str) -> list[float]:
    return embedding_model.embed_query(DEFAULT_MODEL, text)


def embed_notes(ctx: Context) -> None:
    """What the embedder does in the background."""
    while ctx.user_id in index.members_behind(ctx.db):
        index.catch_up(ctx.db, ctx.user_id)
    wanted = embeddings.unembedded(ctx.db, ctx.user_id, 10_000)
    vectors = embedding_model.embed_memories(DEFAULT_MODEL, [each.text for each in wanted])
    embeddings.save(ctx.db, ctx.user_id, wanted, vectors)


def store(ctx: Context, texts: Sequence[str]) -> None:
    notes.add(ctx, [parse_memory(text, ctx.member.zone, ctx.now - DAY) for text in texts])
    embed_notes(ctx)


def share_shown(ctx: Context, notes: Notes, embed: Embed) -> float:
    found = [(answers.answer_to(ctx, text, embed(text)), note) for text, note in notes.questions]
    hits = [(note in [memory.id for memory in answer.memories], answer.sure) for answer, note in found]
    shown = sum(hit for hit, _ in hits)
    first = sum(answer.memories[0].id == note for answer, note in found if answer.memories)
    print(
        f"  {shown} of {len(hits)} questions show their note, {first} first and {hits.count((True, True))} "
        f"as sure; {hits.count((False, True))} are sure of another"
    )
    return 100 * shown / len(hits)


def _print_updates(ctx: Context, notes: Notes, embed: Embed) -> None:
    found = [(answers.find_update(ctx, text, embed(text)), note) for text, note in notes.updates]
    right = [update.sure for update, note in found if update and update.old.id == note]
    wrong = [
        update.sure for text, _ in notes.others if (update := answers.find_update(ctx, text, embed(text)))
    ]
    print(
        f"  {len(right)} of {len(found)} updates are noticed, {sum(right)} as sure; "
        f"of {len(notes.others)} look-alikes, {sum(wrong)} change a note and {wrong.count(False)} ask"
    )


def sample(name: str, half: int, *, questions: bool = False) -> list[str]:
    """Thresholds were set on half 0."""
    lines = (SAMPLES / name).read_text("utf-8").splitlines()[1:][half::2]
    texts = [line.partition("\t")[0] for line in lines]
    texts = [text for text in texts if not questions or _QUESTION.match(text)]
    return texts[:: max(1, len(texts) // SAMPLED)][:SAMPLED]


def _false_answers(ctx: Context, questions: Sequence[str]) -> list[bool | None]:
    found = [answers.answer_to(ctx, text, vector_of(text)) for text in questions]
    return [answer.sure if answer.memories else None for answer in found]


def _false_updates(ctx: Context, statements: Sequence[str]) -> list[bool | None]:
    found = [answers.find_update(ctx, text, vector_of(text)) for text in statements]
    return [update.sure if update else None for update in found]


def _print_rates(what: str, sure: Sequence[bool | None]) -> None:
    yes, no = sure.count(True), sure.count(False)
    print(
        f"  Of {len(sure):,} {what}, {yes} ({yes / len(sure):.1%}) are sure "
        f"and {no} ({no / len(sure):.1%}) unsure",
        flush=True,
    )


def _report_own(ctx: Context, name: str) -> None:
    notes = read_notes(name)
    store(ctx, notes.texts)
    print(f"{name}, {len(notes.texts)} model-written notes, by words alone:")
    share_shown(ctx, notes, lambda _: None)
    print("With the model:")
    shown = share_shown(ctx, notes, vector_of)
    if notes.updates:
        _print_updates(ctx, notes, vector_of)
    if name == "held_out":
        if SAMPLES.exists():
            questions = sample("clinc150.tsv", 1, questions=True)
            _print_rates("answers to CLINC150's questions", _false_answers(ctx, questions))
        verdict("Notes found when asked for in other words (model-written), %", shown, 75, at_most=False)


def _report_public() -> None:
    """Each member keeps some self-descriptions, and says those of the next. Some truly are updates."""
    described, comments = sample("persona_chat.txt", 1), sample("goemotions.tsv", 1)
    questions = sample("clinc150.tsv", 1, questions=True)
    asked: list[bool | None] = []
    told: list[bool | None] = []
    commented: list[bool | None] = []

    def measure(ctx: Context, member: int) -> None:
        store(ctx, described[member::MEMBERS])
        asked.extend(_false_answers(ctx, questions[member::MEMBERS]))
        told.extend(_false_updates(ctx, described[(member + 1) % MEMBERS :: MEMBERS]))
        commented.extend(_false_updates(ctx, comments[member::MEMBERS]))

    for member in range(MEMBERS):
        asyncio.run(_as_a_new_member(partial(measure, member=member)))
    print(f"With about {round(len(described) / MEMBERS)} self-descriptions of Persona-Chat as notes:")
    _print_rates("answers to CLINC150's questions", asked)
    _print_rates("self-descriptions as updates", told)
    _print_rates("comments of GoEmotions as updates", commented)


async def _as_a_new_member(work: Callable[[Context], None]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        async with open_app(load_settings({"DAYKEEPER_DATA_DIR": folder}, Path(folder, ".env"))) as app:
            await app.db.transact(1, members.save, Member(1, 0, "UTC"))
            await app.change(1, work)


def main() -> None:
    for path in sorted(SETS.glob("*.txt"), reverse=True):
        asyncio.run(_as_a_new_member(partial(_report_own, name=path.stem)))
    if SAMPLES.exists():
        _report_public()
    else:
        print("False alarms are not measured: the public samples are not beside this checkout")


if __name__ == "__main__":
    main()
