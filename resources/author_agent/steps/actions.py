from openprogram.programs.workflow.auto_workflow import auto_workflow
from openprogram.programs.workflow.create_workflow import create_workflow
from openprogram.programs.workflow.revise_workflow import revise_workflow


def perform(action: str, request: str, read_files: bool, program: str = "") -> object:
    if action == "auto":
        return auto_workflow(request)
    if action == "revise":
        return revise_workflow(program, request, read_files=read_files)
    return create_workflow(request, read_files=read_files)
