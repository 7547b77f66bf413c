"""Settings from the environment, and the model that each agent gets."""

import functools
import importlib
import os
import re
from pathlib import Path
from typing import Any

from .definitions import Agent, WorkflowError

# By provider, in the order in which keys are tried: key, model names, package, class.
PROVIDERS = {
    "gemini": ("GOOGLE_API_KEY", "(gemini|gemma)-", "langchain_google_genai", "ChatGoogleGenerativeAI"),
    "openai": ("OPENAI_API_KEY", "gpt-|o1|o3", "langchain_openai", "ChatOpenAI"),
    "anthropic": ("ANTHROPIC_API_KEY", "claude-", "langchain_anthropic", "ChatAnthropic"),
}
KEYS = [key for key, *_ in PROVIDERS.values()]
# All that a project's .env may set: anything more could send the user's keys elsewhere.
PROJECT_SETTINGS = {*KEYS, "OAF_DEFAULT_MODEL", "OAF_OVERRIDE_MODEL"}


def is_real_key(key: str) -> bool:
    return not re.search(r"^$|^your[_-]|[_-]here|^(todo|placeholder)$", key.strip(), re.IGNORECASE)


def is_set(name: str) -> bool:
    value = os.environ.get(name)
    return value is not None and (name not in KEYS or is_real_key(value))


def dotenv_value(written: str) -> str:
    if quoted := re.match(r"""(["'])(.*?)\1(?:$|(?<!\\")\s+#)""", written):
        return quoted[2].replace("\\n", "\n").replace('\\"', '"') if quoted[1] == '"' else quoted[2]
    return written.split(" #")[0].strip()


def load_dotenv() -> None:
    if os.environ.get("OAF_IGNORE_DOTENV"):
        return
    own = Path.home() / ".oaf" / ".env"
    for path in filter(Path.is_file, [Path(__file__).with_name(".env"), Path(".env"), own]):
        lines = (line.strip().partition("=") for line in path.read_text("utf-8-sig").split("\n"))
        settings = {name.strip(): value for name, equals, value in lines if equals and name and name[0] != "#"}
        for name, value in settings.items():
            if (path is own or name in PROJECT_SETTINGS) and not is_set(name):
                os.environ[name] = dotenv_value(value.strip())


def choose_model(name: str, agent: Agent) -> tuple[str, str]:
    override = os.environ.get("OAF_OVERRIDE_MODEL", "").strip()
    model = override or agent.model or os.environ.get("OAF_DEFAULT_MODEL", "").strip()
    if not model:
        raise WorkflowError(f"{name} has no model. Give it one, or set OAF_DEFAULT_MODEL.")
    candidates = [] if override or not agent.provider else [agent.provider]
    candidates += [provider for provider, (_, prefix, *_) in PROVIDERS.items() if re.match(prefix, model)]
    candidates += [provider for provider, (key, *_) in PROVIDERS.items() if is_set(key)]
    if not candidates:
        raise WorkflowError(f"No API key is set. Set one of {', '.join(KEYS)}.")
    key = PROVIDERS[candidates[0]][0]
    if not is_set(key):
        raise WorkflowError(f"{name} uses {model}, which needs {key}. Set it.")
    return candidates[0], model


@functools.cache
def get_llm(provider: str, model: str, temperature: float) -> Any:
    _, _, package, class_name = PROVIDERS[provider]
    return getattr(importlib.import_module(package), class_name)(model=model, temperature=temperature)
