def neighbours(rows, cols, row, col):
    return [
        (r, c)
        for r in range(max(row - 1, 0), min(row + 2, rows))
        for c in range(max(col - 1, 0), min(col + 2, cols))
        if (r, c) != (row, col)
    ]


def update_board(board, click):
    rows, cols = len(board), len(board[0])
    if board[click[0]][click[1]] == "M":
        board[click[0]][click[1]] = "X"
    waiting = [tuple(click)]
    while waiting:
        row, col = waiting.pop()
        if board[row][col] == "E":
            around = neighbours(rows, cols, row, col)
            count = sum(board[r][c] in "MX" for r, c in around)
            board[row][col] = str(count) if count else "B"
            if not count:
                waiting += around
    return board


def count_adjacent(layout):
    rows, cols = len(layout), len(layout[0])
    return [
        [
            sum(bool(layout[r][c]) for r, c in neighbours(rows, cols, row, col))
            for col in range(cols)
        ]
        for row in range(rows)
    ]


def flood(mines, closed, cell):
    """The number that each opened cell shows, from two grids of booleans."""
    counts, shown, waiting = count_adjacent(mines), {}, [tuple(cell)]
    while waiting:
        row, col = waiting.pop()
        if closed[row][col] and not mines[row][col] and (row, col) not in shown:
            shown[row, col] = counts[row][col]
            if not counts[row][col]:
                waiting += neighbours(len(mines), len(mines[0]), row, col)
    return shown
