from .._calls import text_tool


def edit(file_path: str, old_string: str, new_string: str, replace_all: bool = False) -> str:
    """Replaces exact text in a file. It must occur once, unless `replace_all` is set."""
    return text_tool("edit", file_path=file_path, old_string=old_string, new_string=new_string, replace_all=replace_all)


execute = edit
