from collections.abc import Sequence

from domain.memory.model import Memory
from storage.session import Session


def add(db: Session, member_id: int, memories: Sequence[Memory]) -> None:
    pass


def reword(db: Session, member_id: int, memory: Memory) -> None:
    pass
