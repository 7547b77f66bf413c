"""Each check gives whether the answer is right, and the answer."""

from openprogram.agentic_programming import agent, llm


def get_door_code(room: str) -> str:
    """Get the code that opens the door of a room."""
    return "7391" if "library" in room.lower() else "There is no such room."


def tools() -> tuple[bool, object]:
    answer = agent("What is the door code of the library?", tools=[get_door_code], max_iterations=4)
    return "7391" in answer, answer


def schema() -> tuple[bool, object]:
    order = {
        "type": "object",
        "properties": {"customer": {"type": "string"}, "quantity": {"type": "integer"}},
        "required": ["customer", "quantity"],
        "additionalProperties": False,
    }
    answer = llm("Ada ordered 12 kettles. Give the customer and the quantity.", response_format=order)
    return answer == {"customer": "Ada", "quantity": 12}, answer


def image() -> tuple[bool, object]:
    question = "What color is the circle in this picture? Answer with one word."
    answer = llm([{"type": "image", "path": "picture.png"}, {"type": "text", "text": question}])
    return "green" in answer.lower(), answer
