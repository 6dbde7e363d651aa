"""A second checker for puzzles, written as plainly as possible. It imports nothing from the product.

Puzzles are plain dictionaries, and each function returns whether the puzzle is solved, with the partial credit.
"""

from collections import Counter
from functools import cache

import numpy as np

PALETTE = "red blue green yellow purple orange cyan pink brown white grey black".split()  # noqa: SIM905


def check(puzzle, boxes):
    labels = {"pack": puzzle.get("pieces"), "pipes": puzzle.get("ends"), "copy": PALETTE}[puzzle["family"]]
    cells = {label: cells_labelled(label, boxes) for label in labels}
    space = cells_labelled("", [["", 0, 0, 0, *(side - 1 for side in puzzle["size"])]])
    clean = {
        label
        for label in labels
        if cells[label] <= space and not any(cells[label] & cells[other] for other in labels if other != label)
    }
    tidy = len(clean) == len(labels) and all(box[0].lower() in map(str.lower, labels) for box in boxes)
    solved, partial = {"pack": pack, "pipes": pipes, "copy": copy}[puzzle["family"]](puzzle, cells, clean, space)
    return tidy and solved, partial


def cells_labelled(label, boxes):
    return {
        (x, y, z)
        for name, x1, y1, z1, x2, y2, z2 in boxes
        if name.lower() == label.lower()
        for x in range(min(x1, x2), max(x1, x2) + 1)
        for y in range(min(y1, y2), max(y1, y2) + 1)
        for z in range(min(z1, z2), max(z1, z2) + 1)
    }


def pack(puzzle, cells, clean, space):
    placed = [label for label in clean if cells[label] and at_origin(cells[label]) in turns(puzzle["pieces"][label])]
    return len(placed) == len(cells) and set().union(*cells.values()) == space, len(placed) / len(cells)


def at_origin(cells):
    least = [min(cell[axis] for cell in cells) for axis in range(3)]
    return frozenset((x - least[0], y - least[1], z - least[2]) for x, y, z in cells)


def turns(cells):
    """Roll the shape about x and about y until nothing new appears."""
    found = [at_origin(cells)]
    for shape in found:
        for rolled in (at_origin([(x, -z, y) for x, y, z in shape]), at_origin([(z, y, -x) for x, y, z in shape])):
            if rolled not in found:
                found.append(rolled)
    return found


def pipes(puzzle, cells, clean, space):
    rock = set(map(tuple, puzzle["rock"]))
    all_ends = {tuple(end) for ends in puzzle["ends"].values() for end in ends}

    def holds(pipe, ends):
        if pipe & all_ends != ends or pipe & rock:
            return False
        joined = {min(ends)}
        for _ in pipe:
            joined |= {cell for cell in pipe if any(touch(cell, other) for other in joined)}
        one_path = all(sum(touch(cell, other) for other in pipe) == (1 if cell in ends else 2) for cell in pipe)
        return joined == pipe and (one_path or not puzzle["fill"])

    held = [label for label in clean if holds(cells[label], set(map(tuple, puzzle["ends"][label])))]
    full = rock.union(*cells.values()) == space
    return len(held) == len(cells) and (full or not puzzle["fill"]), len(held) / len(cells)


def touch(first, second):
    return sum(abs(a - b) for a, b in zip(first, second, strict=True)) == 1


def copy(puzzle, cells, clean, space):
    build = {cell: colour for colour in PALETTE for cell in cells_labelled(colour, puzzle["boxes"])}
    colours = {cell: [colour for colour in PALETTE if cell in cells[colour]] for cell in space}
    answer = [cell for cell in space if colours[cell]]
    wanted, shown, obvious = set(), set(), set()
    views = [(look(build, puzzle["size"], turn), look(answer, puzzle["size"], turn)) for turn in range(4)]
    for of_build, _ in views:
        wanted |= readable(of_build.values())
    needed = {face[0] for face in wanted}
    for of_build, of_answer in views:
        shown |= {face[:3] for face in of_answer.values()}
        obvious |= readable(
            face for point, face in of_answer.items() if point not in of_build or of_build[point][0] in needed
        )
    right = {cell for cell in build if colours[cell] == [build[cell]]}
    hits = sum(face in shown and face[0] in right for face in wanted)
    false = sum(face[0] not in right for face in obvious)
    precision, recall = hits / max(hits + false, 1), hits / len(wanted)
    return hits == len(wanted) and not false, 2 * precision * recall / (precision + recall) if hits else 0


def readable(faces_at_points):
    return {face[:3] for face, points in Counter(faces_at_points).items() if 3 * points >= face[3]}


def look(blocks, size, turn):
    """The face that the ray through each sample point of one view meets first."""
    hits = sorted(hit for block in blocks for hit in rays_through(block, tuple(size), turn))
    return {point: face for _, point, face in hits}


@cache
def rays_through(block, size, turn):
    """For each ray that meets a block: how near the eye it does, its sample point, and the face.

    A face is its cell, axis and sign, and how many sample points the whole of it has in this view.
    """
    right, down, eye = np.array([6, 0, -4]), np.array([2, -6, 3]), np.array([12, 13, 18])
    for _ in range(turn):
        right, down, eye = (np.array([v[2], v[1], -v[0]]) for v in (right, down, eye))
    far_corner = np.array([0 if towards > 0 else side for towards, side in zip(eye, size, strict=True)])
    middle = np.array([right, down]) @ (np.array(block) + 0.5 - far_corner)
    points = np.round(middle) + np.mgrid[-7:7:0.5, -7:7:0.5].reshape(2, -1).T + (1 / 4, 1 / 8)
    starts = far_corner + points @ np.linalg.pinv(np.array([right, down])).T
    low, high = (np.array(block) - starts) / eye, (np.array(block) + 1 - starts) / eye
    enters, leaves = np.minimum(low, high).max(axis=1), np.maximum(low, high)
    faces = [(block, axis, towards > 0, 8 * abs(towards)) for axis, towards in enumerate(eye.tolist())]
    rays = zip(enters.tolist(), leaves.tolist(), map(tuple, points.tolist()), strict=True)
    return [(min(out), point, faces[out.index(min(out))]) for into, out, point in rays if into < min(out)]
