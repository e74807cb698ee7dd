"""A progress bar for long imports and exports."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from cli.output import harmless

# Anything smaller is over before a bar could be read.
_LEAST_TOTAL_SHOWN = 2000
_STEPS_DRAWN = 200


@contextmanager
def progress(description: str, total: int) -> Iterator[Callable[[int], None]]:
    """Yields a function to call with how much of `total` is done. Only a terminal sees the bar, until the work ends."""
    if total < _LEAST_TOTAL_SHOWN or not sys.stderr.isatty():
        yield lambda done: None
        return

    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

    columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn(), TimeRemainingColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(harmless(description), total=total)
        drawn = 0

        def advance_to(done: int) -> None:
            nonlocal drawn
            if abs(done - drawn) * _STEPS_DRAWN >= total:
                drawn = done
                bar.update(task, completed=done)

        yield advance_to
