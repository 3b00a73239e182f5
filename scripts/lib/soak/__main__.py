"""scripts/soak."""

import signal
import subprocess
import sys
import tempfile
import textwrap
from pathlib import Path

from output_file import check_output, write_file
from soak import ROOT, html_report
from soak.programs import CONTAINER
from soak.runner import SoakRunner
from soak.invariants import conclusion, judge
from soak.options import Options, parse
from soak.results import Run


def prepare(options: Options) -> bool:
    commands = [[CONTAINER, "build", "--if-absent"]] if options.image else []
    if options.programs is None:
        wanted = {"server": not options.image, "bots": True, "client": options.desktop}
        targets = [f"switchback-{name}" for name, is_wanted in wanted.items() if is_wanted]
        commands.append([str(ROOT / "scripts/build"), *targets])
    return all(subprocess.run(command, check=False, stdout=sys.stderr).returncode == 0
               for command in commands)


def run_soak(options: Options) -> int:
    run = Run(options)

    def interrupt(*_: object) -> None:
        run.interrupted = True

    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) != signal.SIG_IGN or number != signal.SIGHUP:  # as by nohup
            signal.signal(number, interrupt)
    with tempfile.TemporaryDirectory() as scratch:
        SoakRunner(run, (options.out or Path(scratch)).absolute()).run()

    verdicts = judge(run)
    write_file(options.report_path, html_report.render(run, verdicts).encode(errors="replace"))
    for name, program in run.exits.items():
        if program.status != 0:
            print(f"The end of the log of the {name}:\n{textwrap.indent(program.log_tail, '    ')}")
    for verdict in verdicts:
        print(f"{verdict.outcome.value:10}  {verdict.invariant}: {verdict.evidence}")
    word = conclusion(run, verdicts)
    print(f"soak: {word}; the report is {options.report_path}")
    if any(program.status == 2 for program in run.exits.values()):
        return 2
    return 0 if word == "passed" else 1


def main() -> int:
    options = parse()
    try:
        # A bad path must not wait for the end of the run.
        for folder in filter(None, (options.out, options.report_path.parent)):
            folder.mkdir(parents=True, exist_ok=True)
        check_output(options.report_path, "an HTML report", [options.level, options.vehicle])
    except OSError as error:
        print(f"soak: {error}", file=sys.stderr)
        return 2
    try:
        return run_soak(options) if prepare(options) else 1
    except (OSError, KeyboardInterrupt) as error:
        print(f"soak: {str(error) or 'interrupted'}", file=sys.stderr)
        return 1


sys.exit(main())
