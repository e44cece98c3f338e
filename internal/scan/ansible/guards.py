"""Keeps a check run from writing, and from taking the private copy's paths for the real ones.

Unlike a hook, a guard changes what Ansible does.
"""

from __future__ import annotations

import copy
import hashlib
import os
import re
import shutil
from collections.abc import Callable, Mapping, MutableMapping

import driftbot_hooks as hooks
from ansible import constants
from ansible.plugins.action import ActionBase
from ansible.plugins.lookup import LookupBase

PREFIX = hooks.SETTINGS["prefix"]
IN_COPY = re.compile(re.escape(PREFIX) + r"""([^\s"']*)""")
# These arguments are text that a task stores, and never a place at which it writes.
STORED = frozenset(("block", "content", "job", "line", "replace", "value"))


def hold(plugin: ActionBase) -> bool:
    """Puts a task with check_mode: false back into check mode, unless the playbook shows that it is meant to run in a check."""
    task, module = plugin._task, hooks.module_of(plugin._task)
    only_reads = [text.lower() for text in hooks.listed(task.changed_when)] == ["false"]
    is_harmless = module in hooks.SETTINGS["harmless"] or module.endswith(("_facts", "_info"))
    # Ansible cannot predict a command, so this is how a playbook asks a host something. A whole play's setting says nothing of one task.
    is_probe = module in hooks.SETTINGS["probes"] and "check_mode" in (getattr(task, "_ds", None) or ())
    if task.check_mode or only_reads or is_harmless or is_probe:
        return False
    task.check_mode = plugin._play_context.check_mode = True
    return True


def real_path(match: re.Match[str]) -> str:
    """What this run has made is only in the copy."""
    is_new = os.path.lexists(match[0]) and not os.path.lexists(match[1])
    return match[0] if is_new else match[1]


def with_real_paths(plugin: ActionBase, module: str, arguments: Mapping[str, object]) -> dict[str, object]:
    """Only a module that really runs on this machine is left the copy's paths, at which it may write."""
    writes_here = not plugin._task.check_mode and plugin._connection.transport.rpartition(".")[2] == "local"
    stored = STORED | {"src"} if module == "file" else STORED
    real = dict(arguments)
    for name, value in arguments.items():
        if name in stored:
            real[name] = hooks.with_texts(value, lambda text: text.replace(PREFIX, ""))
        elif not writes_here:
            real[name] = hooks.with_texts(value, lambda text: IN_COPY.sub(real_path, text))
    return real


def give_real_paths(plugin: ActionBase) -> None:
    """Makes an action's modules get the real paths."""
    execute = plugin._execute_module

    def executing(module_name: str | None = None, module_args: Mapping[str, object] | None = None, *args: object, **kwargs: object) -> object:
        module = (module_name or plugin._task.action).rpartition(".")[2]
        arguments = plugin._task.args if module_args is None else module_args
        return execute(module_name, with_real_paths(plugin, module, arguments), *args, **kwargs)

    plugin._execute_module = executing


def copy_real_paths(arguments: dict[str, object]) -> None:
    """Corrects the text that copy compares, which is also what a template has rendered."""
    if "content" in arguments:
        arguments["content"] = hooks.with_texts(arguments["content"], lambda text: text.replace(PREFIX, ""))
    rendered = str(arguments.get("src") or "")
    if rendered.startswith(constants.DEFAULT_LOCAL_TMP + os.sep) and os.path.isfile(rendered):
        with open(rendered, "r+b") as file:
            text = file.read().replace(PREFIX.encode(), b"")
            file.seek(0)
            file.write(text)
            file.truncate()


def guard_action(plugin: ActionBase, run: Callable[..., object], *args: object, **kwargs: object) -> object:
    held = hold(plugin)
    if "_execute_module" not in vars(plugin):
        give_real_paths(plugin)
    if hooks.name_of(plugin) == "copy":
        copy_real_paths(plugin._task.args)
    answer = run(*args, **kwargs)
    if held and isinstance(answer, MutableMapping):
        answer.setdefault(hooks.VERDICT, {})["held"] = True
    return answer


def content_of(path: str) -> bytes | None:
    if not os.path.isfile(path):
        return None
    with open(path, "rb") as file:
        return file.read()


def guard_password(plugin: LookupBase, run: Callable[..., object], *args: object, **kwargs: object) -> object:
    """Gives the password lookup private copies of its files, wherever they are. Even to read one, it writes a lock beside it."""
    if hooks.name_of(plugin) != "password":
        return run(*args, **kwargs)
    loader = plugin._loader
    copies: dict[str, str] = {}

    def private(given: str) -> str:
        path = loader.path_dwim(given)
        copies[path] = path if path == os.devnull else os.path.join(hooks.FOLDER, "password-" + hashlib.sha256(os.fsencode(path)).hexdigest())
        if os.path.isfile(path) and not os.path.exists(copies[path]):
            own = f"{copies[path]}.{os.getpid()}"  # another worker must not read half of it
            shutil.copyfile(path, own)
            os.replace(own, copies[path])
        return copies[path]

    plugin._loader = copy.copy(loader)
    plugin._loader.path_dwim = private
    try:
        passwords = run(*args, **kwargs)
    finally:
        plugin._loader = loader
    if any(path == os.devnull or content_of(path) != content_of(copied) for path, copied in copies.items()):
        hooks.note_made_up(passwords)
    return passwords


def install() -> None:
    hooks.around_run(ActionBase, guard_action)
    hooks.around_run(LookupBase, guard_password)
