"""Usage: on_dbos.py FOLDER COUNT DATABASE_URL"""

import sys

from appending import append, report
from dbos import DBOS

DBOS(config={"name": "bench", "system_database_url": sys.argv[3], "log_level": "ERROR"})
step = DBOS.step()(append)


@DBOS.workflow()
def run(path: str, steps: int) -> None:
    for _ in range(steps):
        step(path)


DBOS.launch()
report(run, sys.argv[1], int(sys.argv[2]))
DBOS.destroy()
