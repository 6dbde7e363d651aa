"""What a model is told. The system prompt is one of a suite's conditions: rewording it starts a new leaderboard."""

import re
from string import Template

from cubemark_schema.sandbox import MAX_CODE_CHARACTERS
from cubemark_schema.voxel.builds import VoxelConditions
from cubemark_tracks.voxel.acceptance import minimums
from cubemark_tracks.voxel.palette import CUT_OUT, EMISSIVE, PALETTES, TRANSPARENT
from cubemark_tracks.voxel.replies import NoProgram, find_program

MAX_QUOTED_CHARACTERS = 200_000

_INSTRUCTIONS = Template("""\
You make 3D builds out of blocks by writing a JavaScript program. You will be given something to build. You will not \
see a render, so work out the shapes and their positions before you write the code.

# How builds are judged
People see your build beside another model's build of the same request, with no names. They turn both, zoom in and \
pick the better one. They look for a subject that they can recognise from any side, everything that was asked for \
(with the right counts and positions), sound proportions, real depth rather than pictures on flat walls, and \
well-chosen detail, colour and setting. They look from outside, so an interior needs an opening or glass. The camera \
frames the whole build, whatever its size. The number of blocks earns nothing in itself.

# The grid
- It has $grid cells on each side: x, y and z each run from 0 to $last. y is up, and y = 0 is the ground.
- Centre the build near x = $middle, z = $middle. The grid starts empty, and blocks need no support.
- Cells outside the grid are dropped. Nothing is moved to fit.

# The functions
- block(x, y, z, type) places one block.
- box(x1, y1, z1, x2, y2, z2, type) fills a solid box. Both corners are included and may come in any order.
- line(x1, y1, z1, x2, y2, z2, type) draws a line one block thick, both ends included. \
line({x, y, z}, {x, y, z}, type) does the same. Any other number of arguments throws.
- rng() gives a seeded random number, at least 0 and less than 1.
- GRID_SIZE is $grid, and PALETTE is "$palette".

A coordinate goes through Number() and then loses its fraction: 3.9 becomes 3, and -0.9 becomes 0. NaN, Infinity and \
undefined throw. So does a type that is not a non-empty string.

# Overlaps
- Calls are applied by kind: first every box, then every line, then every block, each kind in the order of its calls. \
The last write to a cell wins. So a block always covers a line, and a line always covers a box, even a later box.
- There is no air block, and cells cannot be read or erased. To make a doorway or a hollow, place blocks around it.

# Block types
$blocks

See-through: $transparent. Foliage: $foliage. Glowing: $emissive. A call with any other type places nothing.

# What a build must meet
- At least $min_blocks blocks and at most $max_blocks, counting each filled cell once.
- At least $min_span cells from end to end along x or along z, and at least $min_height from bottom to top.
- At most $writes cell writes. A box costs its volume, a line its length in cells and a block 1. Writes that are \
overwritten, outside the grid or of an unknown type count too.
- The program has at most $characters characters, ends within 30 seconds and uses under 512 MB of memory.
- It runs once, as a plain script in strict mode, so declare every variable. The standard built-ins, such as Math, are \
there. Modules, top-level await and return, timers, eval, new Function, WebAssembly, files and the network are not, \
and console prints nothing. Calls made from promise callbacks come too late to count.
- An uncaught error loses the whole build.

$attempts

# Your answer
Give the whole program in one fenced JavaScript block, as the last thing in your reply. It must call the functions \
itself: nothing else will. This JSON envelope is accepted instead, with exactly this gridSize and palette:
{"tool": "voxel.exec", "input": {"code": "...", "gridSize": $grid, "palette": "$palette"}}
""")

_REPAIR = Template("""\
$request

Your last answer could not be used:

$error

$quotation

Correct the fault, and give the whole program again in one fenced JavaScript block.""")


def instructions(conditions: VoxelConditions) -> str:
    """The system prompt, stating every rule that a build is held to under `conditions`."""
    grid, blocks, needed = conditions.grid, PALETTES[conditions.palette], minimums(conditions.grid)
    return _INSTRUCTIONS.substitute(
        grid=grid,
        last=grid - 1,
        middle=grid // 2,
        palette=conditions.palette,
        blocks=", ".join(blocks),
        transparent=", ".join(name for name in blocks if name in TRANSPARENT),
        foliage=", ".join(name for name in blocks if name in CUT_OUT),
        emissive=", ".join(name for name in blocks if name in EMISSIVE),
        min_blocks=f"{needed.blocks:,}",
        max_blocks=f"{min(conditions.block_limit or grid**3, grid**3):,}",
        min_span=needed.span,
        min_height=needed.height,
        writes=f"{2 * grid**3:,}",
        characters=f"{MAX_CODE_CHARACTERS:,}",
        attempts=_describe_attempts(conditions.attempts),
    )


def request(prompt: str) -> str:
    return f"Build this:\n\n{prompt}"


def repair_request(prompt: str, reply: str, error: str) -> str:
    """A request that stands alone, so that a conversation does not grow with each attempt."""
    try:
        # The error's line numbers count from the start of the program, not of the reply.
        quotation = _quote("Its program", find_program(reply).code, "js")
    except NoProgram:
        quotation = _quote("It", reply, "text") if reply.strip() else "It held no text."
    return _REPAIR.substitute(request=request(prompt), error=error, quotation=quotation)


def _describe_attempts(attempts: int) -> str:
    if attempts == 1:
        return "You have one attempt. A build that breaks any of these rules is recorded as a failure."
    return (
        f"If a build breaks one of these rules, you are told the error and asked again, up to {attempts} attempts in "
        "all. The first build that meets them is final. If none does, a failure is recorded."
    )


def _quote(subject: str, text: str, tag: str) -> str:
    shown = text[:MAX_QUOTED_CHARACTERS]
    note = "" if shown == text else f" (only the first {MAX_QUOTED_CHARACTERS:,} of {len(text):,} characters are shown)"
    longest_run = max(map(len, re.findall("`{3,}", shown)), default=2)
    fence = "`" * (longest_run + 1)
    return f"{subject} was{note}:\n\n{fence}{tag}\n{shown}\n{fence}"
