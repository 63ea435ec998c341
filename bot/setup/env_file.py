import io
from pathlib import Path

from dotenv.parser import parse_stream

from bot.config import env_text
from storage.files import replacing


def set_value(path: Path, name: str, value: str) -> None:
    """Every other line stays as it is. The value must be one that needs no quotes.

    dotenv's `set_key` fails on UTF-16, drops `export` and blank lines, and does not sync the file.
    """
    text = env_text(path) if path.exists() else ""
    newline = "\r\n" if "\r\n" in text else "\n"
    parts, line = [], f"{name}={value}{newline}"
    for binding in parse_stream(io.StringIO(text, newline="")):
        original = binding.original.string
        if binding.key != name:
            parts.append(original)
            continue
        blank_lines = original[: len(original) - len(original.lstrip("\r\n"))]
        exported = "export " if line and original.lstrip().startswith("export ") else ""
        parts.append(blank_lines + exported + line)
        line = ""  # a second line of that name would win over the first
    kept = "".join(parts)
    separator = newline if line and kept and not kept.endswith("\n") else ""
    with replacing(path.resolve()) as file:  # a link stays a link
        file.write((kept + separator + line).encode(errors="replace"))
