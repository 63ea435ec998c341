from domain.refusal import Refusal

GOAL, MOST_A_DAY = 8, 30


def after_drinking(so_far: int, glasses: int) -> int:
    if so_far + glasses > MOST_A_DAY:
        raise Refusal(f"That would make more than {MOST_A_DAY} glasses today, so I haven't counted it.")
    return so_far + glasses
