from openprogram.programs.tools.data.dates import now
from openprogram.programs.tools.data.json import dumps, loads
from openprogram.programs.tools.data.markdown import code, escape, table
from openprogram.programs.tools.data.paths import dirname, join, normpath
from openprogram.programs.tools.files.move import move
from openprogram.programs.tools.files.read import read_text
from openprogram.programs.tools.files.write import write
from openprogram.programs.workflow.ask_user import approve

from .planning import plan_moves


def tidy(folder: str) -> str:
    moves = plan_moves(folder)
    if not moves:
        return "There is nothing to tidy."
    if not is_approved(moves):
        return "Nothing was moved."
    undo_list = normpath(join(folder, f"tidy-undo-{now():%Y%m%d-%H%M%S}.json"))
    # Written first, so that a run that stops halfway can be undone too.
    way_back = {new: old for old, new in moves.items()}
    outcome = write(undo_list, dumps(way_back, indent=2, ensure_ascii=False) + "\n", mode="create")
    if outcome.startswith("Error"):
        raise RuntimeError(f"Nothing was moved, because the undo list could not be written. {outcome}")
    return f"{carry_out(folder, moves)}\n\nTo put the files back, run this again with the task {code(undo_list)}."


def undo(undo_list: str) -> str:
    moves = loads(read_text(undo_list))
    if not isinstance(moves, dict) or not all(isinstance(path, str) for path in moves.values()):
        raise ValueError(f"{undo_list} is not an undo list: it must map each file's path to its old one.")
    return carry_out(dirname(undo_list), moves) if is_approved(moves) else "Nothing was moved."


def is_approved(moves: dict[str, str]) -> bool:
    plan = "\n".join(f"{source} → {destination}" for source, destination in moves.items())
    return approve(f"Move {files(len(moves))}? Nothing is deleted or overwritten.", plan)


def carry_out(folder: str, moves: dict[str, str]) -> str:
    rows = []
    moved = 0
    for source, destination in moves.items():
        outcome = move(join(folder, source), join(folder, destination))
        failed = outcome.startswith("Error")
        moved += not failed
        rows.append([code(source), f"Not moved. {escape(outcome)}" if failed else code(destination)])
    return f"Moved {moved} of {files(len(moves))}.\n\n{table(['File', 'Now at'], rows)}"


def files(number: int) -> str:
    return f"{number} {'file' if number == 1 else 'files'}"
