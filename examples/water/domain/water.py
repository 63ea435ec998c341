from domain.refusal import Refusal

GOAL, MAX_A_DAY = 8, 30


def after_drinking(so_far: int, glasses: int) -> int:
    if so_far + glasses > MAX_A_DAY:
        raise Refusal(f"That would make more than {MAX_A_DAY} glasses today, so I haven't counted it.")
    return so_far + glasses
