"""Two ways past the cliff. A state is 12 * row + column, from the top left."""

UP, RIGHT, DOWN = 0, 1, 2


def along_the_edge(state: int) -> int:
    row, column = divmod(state, 12)
    if column == 11 or row < 2:
        return DOWN
    return RIGHT if row == 2 else UP


def along_the_top(state: int) -> int:
    row, column = divmod(state, 12)
    if column == 11:
        return DOWN
    return RIGHT if row == 0 else UP
