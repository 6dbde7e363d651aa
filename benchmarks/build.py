"""`cubemark build` on a program of 3.5 million blocks, as a whole process."""

from benchmarks.measure import CUBEMARK, VECTORS, Result, measure, numpy_import_seconds


def run() -> list[Result]:
    program = VECTORS / "voxel" / "harbour_city.js"
    built = measure([CUBEMARK, "build", str(program), "--grid", "256", "--seed", "4242", "--json"], repeats=7)
    yardstick = numpy_import_seconds()
    times = f"{built.seconds:.2f} s against {yardstick:.2f} s"
    return [
        Result("build harbour_city.js, time", built.seconds / yardstick, 6, "× importing NumPy", times),
        Result("build harbour_city.js, memory", built.mebibytes, 250, "MiB", "the larger of Python and Deno"),
    ]
