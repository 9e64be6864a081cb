"""Damage files and load them. Anything but a result or a SuppleError is a failure, and leaves its file in FOLDER.

    python tests/fuzz.py seeded FOLDER [--count N] [--only a.bvh]
    python tests/fuzz.py guided FOLDER --only a.bvh --seconds 600     # needs atheris

With NUMBA_BOUNDSCHECK=1 and a NUMBA_CACHE_DIR of its own, a kernel that reads past an array's end fails too.
"""

import argparse
import contextlib
import faulthandler
import importlib
import json
import pkgutil
import random
import sys
import traceback
from pathlib import Path

SECONDS, BYTES = 60, 4 * 1024**3  # for one file; the first may have to compile kernels


def seeded(options):
    from support import fuzzing

    outcomes, failures = {}, {}
    for name, target in fuzzing.targets().items():
        if options.only not in (None, name):
            continue
        folder, rng = prepared(options.folder, target), random.Random(options.seed)
        outcomes[name] = counts = {"read": 0, "refused": 0}
        is_large = len(target.data) + sum(map(len, target.others.values())) > 100_000
        for i in range(options.count // (4 if is_large else 1)):
            data = fuzzing.mutant(target.data, rng)
            faulthandler.dump_traceback_later(SECONDS, exit=True)
            try:
                counts["read" if target.survives(data, folder) else "refused"] += 1
            except Exception as error:
                if failures.setdefault(str(traceback.extract_tb(error.__traceback__)[-2:]), i) == i:
                    (options.folder / f"failure-{i}-{name}").write_bytes(data)
                    print(f"failure-{i}-{name}", *traceback.format_exception(error, limit=-3), file=sys.stderr)
    faulthandler.cancel_dump_traceback_later()
    print(json.dumps(outcomes))
    sys.exit(bool(failures))


def guided(options):
    import atheris

    import supple

    modules = [module.name for module in pkgutil.walk_packages(supple.__path__, "supple.")]
    for name in [name for name in sys.modules if name.partition(".")[0] == "supple"]:
        del sys.modules[name]  # listing them imported the packages, before they could be instrumented
    with atheris.instrument_imports(["supple"], [name for name in modules if ".maths" in name or "kernels" in name]):
        for name in modules:
            if name.startswith(("supple.formats.", "supple.pipeline.")) and "fbx" not in name:
                importlib.import_module(name)
    from support import fuzzing

    target = fuzzing.targets()[options.only]
    folder, found = prepared(options.folder, target), options.folder / f"corpus-{target.name}"
    found.mkdir(exist_ok=True)
    (found / "first").write_bytes(target.data)

    def mutate(data, most, seed):
        return atheris.Mutate(data, most) if seed % 2 else fuzzing.mutant(data, random.Random(seed))[:most]

    flags = [f"-max_total_time={options.seconds}", f"-timeout={SECONDS}", f"-artifact_prefix={folder}-"]
    atheris.Setup([sys.argv[0], str(found), *flags], lambda data: target.survives(data, folder), custom_mutator=mutate)
    atheris.Fuzz()


def prepared(parent, target):
    (folder := parent / target.name).mkdir(parents=True, exist_ok=True)
    target.prepare(folder)
    assert target.survives(target.data, folder), f"the undamaged {target.name} is refused"
    return folder


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("mode", choices=["seeded", "guided"])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only")
    for flag, usual in (("--count", 1000), ("--seconds", 600), ("--seed", 0)):
        parser.add_argument(flag, type=int, default=usual)
    with contextlib.suppress(ImportError):
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (BYTES, BYTES))
    faulthandler.enable()
    given = parser.parse_args()
    (seeded if given.mode == "seeded" else guided)(given)
