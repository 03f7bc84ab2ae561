"""`thresholdlab lessons`, which writes the course as one file."""

from pathlib import Path

import click

from .terminal import say


@click.command("lessons")
@click.option("--html", "file", metavar="FILE", required=True, help="Write the course to this file.")
@click.option("--plan", metavar="PLAN", help="Only these steps: a plan's link, or as in sigmoid.1.3_loss.")
def write_course(file: str, plan: str | None) -> None:
    """Write the course as one file that needs no network."""
    from ..exports.files import check_destinations, write_all
    from ..lessons.catalogue import places, planned
    from ..lessons.course_file import course_file
    from ..study.study import build_study
    from ..wording import counted

    path, order = Path(file).expanduser(), places() if plan is None else planned(plan)
    check_destinations([path], [])
    say(f"Preparing {counted(len(order), 'step')}…", err=True)
    write_all({path: course_file(order, lambda config: build_study(config).run) or ""})
    say(f"Wrote {path}, {path.stat().st_size / 1e6:.1f} MB.")
