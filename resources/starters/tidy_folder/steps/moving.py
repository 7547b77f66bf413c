from openprogram import ProgramError
from openprogram.programs.tools.data.dates import now
from openprogram.programs.tools.data.json import JSONDecodeError, dumps, loads
from openprogram.programs.tools.data.markdown import code, escape, table
from openprogram.programs.tools.data.paths import dirname, join, normpath
from openprogram.programs.tools.data.regex import fullmatch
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
        raise ProgramError(f"Nothing was moved, because the undo list could not be written. {cause_in(outcome)}")
    return f"{carry_out(folder, moves)}\n\n{how_to_undo(undo_list)}"


def how_to_undo(undo_list: str) -> str:
    word = undo_list if fullmatch(r"[\w./-]+", undo_list) else "'" + undo_list.replace("'", r"'\''") + "'"
    return (
        f"To put the files back, use tidy_folder in the same working folder with {code(undo_list)} as its **Folder**. "
        f"Or, in a terminal there:\n\n{code(f'repertoire run tidy_folder --task {word}')}"
    )


def undo(undo_list: str) -> str:
    try:
        moves = loads(read_text(undo_list))
    except JSONDecodeError as error:
        raise ProgramError(f"{undo_list} is not an undo list: line {error.lineno} is not JSON.") from None
    if not isinstance(moves, dict) or not all(isinstance(path, str) for path in moves.values()):
        raise ProgramError(f"{undo_list} is not an undo list: it must map each file's path to its old one.")
    return carry_out(dirname(undo_list), moves) if is_approved(moves) else "Nothing was moved."


def is_approved(moves: dict[str, str]) -> bool:
    plan = "\n".join(f"{source} → {destination}" for source, destination in moves.items())
    return approve(f"Move {files(len(moves))}? Nothing is deleted or overwritten.", plan)


def carry_out(folder: str, moves: dict[str, str]) -> str:
    rows = []
    moved = 0
    is_refused = False
    for source, destination in moves.items():
        outcome = "Error: " if is_refused else move(join(folder, source), join(folder, destination))
        # A person who denies one move is not asked about each of the others.
        is_refused = is_refused or cause_in(outcome).startswith("Consent was refused")
        failed = outcome.startswith("Error")
        moved += not failed
        rows.append([code(source), escape(f"Not moved. {cause_in(outcome)}") if failed else code(destination)])
    return f"Moved {moved} of {files(len(moves))}.\n\n{table(['File', 'Now at'], rows)}"


def cause_in(outcome: str) -> str:
    return outcome.removeprefix("Error: ")


def files(number: int) -> str:
    return f"{number} {'file' if number == 1 else 'files'}"
