from openprogram.programs.tools.data.paths import basename, fnmatchcase, join, splitext
from openprogram.programs.tools.files.list import list_entries


def kinds() -> dict[str, str]:
    return {
        "Documents": "pdf doc docx odt rtf txt md pages epub ppt pptx odp",
        "Spreadsheets": "csv tsv xls xlsx ods numbers",
        "Images": "png jpg jpeg gif webp heic avif svg tif tiff bmp",
        "Audio": "mp3 wav flac m4a ogg aac opus",
        "Video": "mp4 mov mkv webm avi m4v",
        "Archives": "zip tar gz tgz bz2 xz zst 7z rar",
        "Installers": "dmg pkg exe msi deb rpm appimage iso",
    }


def kind_of(name: str) -> str | None:
    extension = splitext(name)[1].removeprefix(".").lower()
    return next((kind for kind, extensions in kinds().items() if extension in extensions.split()), None)


def is_undo_list(path: str) -> bool:
    return fnmatchcase(basename(path), "tidy-undo-*.json")


def plan_moves(folder: str) -> dict[str, str]:
    """The new path of each loose file of a known kind, both relative to the folder."""
    entries = list_entries(folder)
    # Names are compared without case, as macOS and Windows compare them.
    existing = {entry["name"].casefold(): entry for entry in entries}
    taken: dict[str, set[str]] = {}
    moves = {}
    for name in [entry["name"] for entry in entries if entry["kind"] == "file"]:
        kind = kind_of(name)
        target = existing.get(kind.casefold()) if kind else None
        if not kind or (target and target["kind"] != "directory"):
            continue
        subfolder = target["name"] if target else kind
        if subfolder not in taken:
            inside = list_entries(join(folder, subfolder)) if target else []
            taken[subfolder] = {entry["name"].casefold() for entry in inside}
        moves[name] = join(subfolder, claim_name(name, taken[subfolder]))
    return moves


def claim_name(name: str, taken: set[str]) -> str:
    stem, extension = splitext(name)
    number = 1
    while name.casefold() in taken:
        number += 1
        name = f"{stem} ({number}){extension}"
    taken.add(name.casefold())
    return name
