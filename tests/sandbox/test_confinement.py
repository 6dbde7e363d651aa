import itertools
import json
import os
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from cubemark_sandbox import confinement, runner
from cubemark_sandbox.confinement import SandboxFault, run_confined
from cubemark_schema.errors import Unavailable
from cubemark_schema.sandbox import ProgramFailed
from tests.support.back_ends import wait_for
from tests.support.needs import lacking
from tests.support.programs import run

CHECKS = """
const refuses = (attempt) => { try { attempt(); } catch { return true; } return false; };
const check = (ok, what) => { if (!ok) throw new Error(what); };
block(0, 0, 0, "stone");
"""


@pytest.fixture
def harness(tmp_path):
    """Makes a harness of a script. It stands for a program that has broken out of its realm."""

    def write(script):
        path = tmp_path / "harness.js"
        path.write_text(f"const send = (text) => Deno.stdout.writeSync(new TextEncoder().encode(text));\n{script}")
        return path

    return write


def living():
    """`{pid: (parent, command)}` of every process that has not ended."""
    try:
        listing = subprocess.check_output(["ps", "-A", "-ww", "-o", "pid=,ppid=,stat=,args="], text=True)
    except FileNotFoundError:
        lacking("ps")
    rows = (line.split(None, 3) for line in listing.splitlines())
    return {int(pid): (int(parent), command) for pid, parent, state, command in rows if not state.startswith("Z")}


def sandbox_children(pid):
    return {
        child: command
        for child, (parent, command) in living().items()
        if parent == pid and ("--no-prompt" in command or "cubemark-sandbox" in command)
    }


def test_a_program_has_no_host_globals_and_cannot_make_code():
    code = """
        for (const name of ["Deno", "process", "require", "fetch", "window", "setTimeout", "queueMicrotask"]) {
          check(!(name in globalThis), name);
        }
        check(refuses(() => eval("1")), "eval");
        check(refuses(() => new WebAssembly.Module(new Uint8Array([0, 97, 115, 109, 1, 0, 0, 0]))), "WebAssembly");
        for (const value of [globalThis, block, rng, console.log, Date, async () => {}, import("node:fs")]) {
          check(refuses(() => value.constructor.constructor("return 1")), "Function");
        }
        console.log("a".repeat(1e7));
    """

    assert run(CHECKS + code)[1].block_count == 1


def test_nothing_that_a_program_can_reach_belongs_to_another_realm():
    code = """
        const found = new Set([globalThis, import("node:fs")]), RealError = Error;
        const hook = (_, frames) => frames;
        RealError.prepareStackTrace = hook;
        refuses(() => Object.defineProperty(RealError, "prepareStackTrace", { value: hook }));
        refuses(() => { globalThis.Error = { prepareStackTrace: hook }; });
        found.add(new RealError().stack);
        try { block(); } catch (error) { found.add(error).add(error.stack); }
        (function dive() {
          try { dive(); } catch {}
          try { block(0, 0, 0, "stone"); box(0, 0, 0, 0, 0, 0, "stone"); line(0, 0, 0, 0, 0, 0, "stone"); }
          catch (error) { found.add(error); }
        })();
        for (const value of found) {
          if (Object(value) !== value) continue;
          check(typeof value !== "function" || value instanceof Object, `the function ${value.name}`);
          found.add(Object.getPrototypeOf(value));
          for (const key of Reflect.ownKeys(value)) {
            const { value: held, get, set } = Object.getOwnPropertyDescriptor(value, key);
            found.add(held).add(get).add(set);
          }
        }
        check(found.size > 500, "the walk went nowhere");
    """

    assert run(CHECKS + code)[1].block_count == 1


def test_one_program_leaves_nothing_for_the_next():
    run(CHECKS + "globalThis.mark = Object.prototype.mark = 1;")

    assert run(CHECKS + "check(typeof mark === 'undefined', 'mark');")[1].block_count == 1


def test_the_process_itself_is_denied_files_the_environment_the_network_and_processes(harness, tmp_path):
    (tmp_path / "secret.json").write_text("{}")
    script = """
        const { folder, port } = await new Response(Deno.stdin.readable).json();
        const attempts = {
          read: () => Deno.readTextFile(`${folder}/secret.json`),
          write: () => Deno.writeTextFile(`${folder}/written`, ""),
          import: () => import(`file://${folder}/secret.json`, { with: { type: "json" } }),
          environment: () => Deno.env.toObject(),
          network: () => Deno.connect({ hostname: "127.0.0.1", port }),
          process: () => new Deno.Command("/bin/sh", { args: ["-c", ":"] }).output(),
        };
        const report = {};
        for (const [name, attempt] of Object.entries(attempts)) {
          try { await attempt(); report[name] = "allowed"; } catch (error) { report[name] = error.message; }
        }
        send(`>${JSON.stringify({ report })}\\n`);
    """

    with socket.create_server(("127.0.0.1", 0)) as listener:
        request = {"folder": str(tmp_path), "port": listener.getsockname()[1]}
        report = run_confined(harness(script), request, 20, 0).report

    assert len(report) == 6
    assert all(message.startswith("Requires") for message in report.values()), report


@pytest.mark.parametrize("script", ["for (;;) send('x'.repeat(1e4));", "send('>nonsense');", "throw new Error();"])
def test_a_harness_that_misbehaves_is_the_sandboxs_fault(harness, script):
    with pytest.raises(SandboxFault):
        run_confined(harness(script), {}, 20, 1000)


@pytest.mark.parametrize(
    ("origin", "shape", "cells"), [(64, 1, "\x01"), (0, 2, "\x01"), (0, 1, "\x1a"), (-1, 1, "\x01")]
)
def test_a_build_that_no_program_can_make_is_discarded(harness, monkeypatch, origin, shape, cells):
    dropped = {"negative": 0, "outside": 0, "unknown": [], "unknown_names": 0}
    line = json.dumps({"report": {"origin": [origin, 0, 0], "shape": [shape, 1, 1], "dropped": dropped}})
    output = json.dumps(f">{line}\n{cells}")
    monkeypatch.setattr(runner, "HARNESS", harness(f"send({output});"))

    with pytest.raises(SandboxFault, match="no program can make"):
        run("")


def test_a_deno_that_cannot_start_is_the_sandboxs_fault(monkeypatch, tmp_path):
    monkeypatch.setattr(confinement, "find_deno_bin", lambda: str(tmp_path / "deno"))

    with pytest.raises(SandboxFault):
        run("block(0, 0, 0, 'stone');")


def racing_clock():
    """Two seconds pass between readings, which is more than the programs here are given."""
    return itertools.count(step=2).__next__


def test_a_slow_start_is_not_charged_to_the_program(harness):
    script = """send('>{"report": {"done": true}}\\n');"""

    assert run_confined(harness(script), {}, 1, 0, clock=racing_clock()).report == {"done": True}


def test_a_timeout_leaves_no_process(harness):
    with pytest.raises(ProgramFailed, match="within 1 s"):
        run_confined(harness("send('>'); for (;;);"), {}, 1, 0, clock=racing_clock())

    assert not sandbox_children(os.getpid())


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_being_stopped_from_outside_is_not_the_programs_fault(stop):
    def deno():
        return [pid for pid, command in sandbox_children(os.getpid()).items() if "voxel.ts" in command]

    with ThreadPoolExecutor() as pool:
        running = pool.submit(run, "for (;;);", seconds=10)
        os.kill(wait_for(deno)[0], stop)

    assert isinstance(running.exception(), Unavailable)


def test_no_process_or_file_outlives_a_parent_that_is_killed(tmp_path, harness):
    script = (
        "import sys; from cubemark_sandbox.confinement import run_confined;"
        "run_confined(sys.argv[1], {}, 60, 0, meanwhile=lambda: print('sent', flush=True))"
    )
    (scratch := tmp_path / "scratch").mkdir()
    command, environ = [sys.executable, "-c", script, harness("for (;;);")], {**os.environ, "TMPDIR": str(scratch)}
    with subprocess.Popen(command, env=environ, stdout=subprocess.PIPE) as parent:
        try:
            parent.stdout.readline()
            children = sandbox_children(parent.pid)
            assert len(children) == 2
            assert any(scratch.iterdir())
        finally:
            parent.kill()

    assert wait_for(lambda: not children.keys() & living().keys())
    assert not any(scratch.iterdir())
