from .._calls import text_tool


def apply_patch(patch: str) -> str:
    """Applies a unified diff or a "*** Begin Patch" block. Nothing changes unless all of it fits."""
    return text_tool("apply_patch", patch=patch)


execute = apply_patch
