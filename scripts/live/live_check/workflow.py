from .steps.checks import image, schema, tools


def live_check(task: str) -> dict[str, object]:
    """Which check: tools, schema or image?"""
    passed, answer = {"tools": tools, "schema": schema, "image": image}[task]()
    return {"passed": passed, "answer": answer}
