"""Records a check run for driftbot, as JSON lines in the folder above this file's.

It decides nothing: events.go reads what it writes. What it writes holds
secrets, so it prints nothing. It works with ansible-core 2.14 to 2.20.
"""

import functools
import json
import os
import re
from collections.abc import Mapping

import yaml
from ansible.errors import AnsibleError
from ansible.executor import task_result
from ansible.parsing.vault import VaultLib
from ansible.playbook.handler import Handler
from ansible.plugins.callback import CallbackBase
from ansible.release import __version__

EVENTS = os.path.join(os.path.dirname(os.path.dirname(__file__)), "events.jsonl")
CIPHERTEXT = re.compile(rb"\$ANSIBLE_VAULT;[^\n]*\n(?:[ \t]*[0-9a-f]+[ \t\r]*(?:\n|\Z))+")
# These variables hold other variables, or facts, and would multiply the work by the number of hosts.
BULKY = frozenset(("hostvars", "groups", "vars", "ansible_facts", "ansible_env"))

# A playbook that starts ansible-playbook itself must not look for this plugin.
os.environ.pop("ANSIBLE_STDOUT_CALLBACK", None)
# Without these, a no_log task that its condition turns off looks like one that check mode skips.
task_result._PRESERVE = tuple(task_result._PRESERVE) + ("skip_reason", "skipped_reason", "unreachable")


def plain(value):
    if isinstance(value, Mapping):
        return {str(key): plain(child) for key, child in value.items()}
    if isinstance(value, (list, tuple, set)):
        return [plain(child) for child in value]
    if isinstance(value, bytes):
        return value.decode("utf-8", "replace")
    if value is None or isinstance(value, (bool, int)):
        return value
    try:
        return str(value)
    except AnsibleError:  # A vault value with no password, in a task that does not run.
        return None


def emit(**event):
    """Appends one line in one write, since forked workers write here too."""
    line = (json.dumps(plain(event)) + "\n").encode()
    descriptor = os.open(EVENTS, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600)
    try:
        if os.write(descriptor, line) != len(line):
            raise OSError("the disk is full")
    finally:
        os.close(descriptor)


def listed(value):
    if value is None:
        return []
    return [str(entry) for entry in (value if isinstance(value, (list, tuple)) else [value])]


def watch_vault():
    """Records every plaintext. No event says which values came from the vault."""
    decrypt, seen = VaultLib.decrypt_and_get_vault_id, set()

    def recording(*args, **kwargs):
        answer = decrypt(*args, **kwargs)
        text = plain(answer[0])
        if text not in seen:
            seen.add(text)
            try:
                document = yaml.load(text, yaml.BaseLoader)
            except (yaml.YAMLError, ValueError):
                document = None
            emit(secret=[text, document])
        return answer

    VaultLib.decrypt_and_get_vault_id = recording


def reread_vaults(loader, sources):
    """Decrypts again what Ansible read before it loaded this plugin."""
    emit(secret=[secret.bytes for _, secret in loader._vault.secrets or []])
    paths = set(loader._FILE_CACHE) | set(sources)
    paths.update(os.path.join(folder, name) for source in sources for folder, _, names in os.walk(source) for name in names)
    for path in filter(os.path.isfile, paths):
        with open(path, "rb") as file:
            blocks = CIPHERTEXT.findall(file.read())
        for block in blocks:
            try:
                loader._vault.decrypt(b"\n".join(line.strip() for line in block.splitlines()))
            except Exception:  # What this run has no password for cannot turn up in it.
                continue


def texts(value, names=()):
    """Yields each text in a value, with the keys that lead to it."""
    if isinstance(value, Mapping):
        for key, child in value.items():
            if key not in BULKY:
                yield from texts(child, names + (str(key),))
    elif isinstance(value, (list, tuple)):
        for child in value:
            yield from texts(child, names)
    elif isinstance(value, (str, int)) and not isinstance(value, bool):
        yield names, str(value)


def describe(task):
    """Describes a task as it is written, before any variable is filled in."""
    source = getattr(task, "_ds", None) or {}
    file, _, line = (task.get_path() or "").rpartition(":")
    return {
        "name": str(source.get("name") or ""),
        "role": task._role.get_name(include_role_fqcn=False) if task._role else "",
        "role_path": task._role._role_path if task._role else "",
        "action": task.action,
        "file": file,
        "line": int(line) if line.isdigit() else 0,
        "written": task.args,
        "when": listed(task.when),
        "inputs": " ".join(text for _, text in texts({k: v for k, v in source.items() if k not in ("name", "register", "notify")})),
        "changed_when": listed(task.changed_when),
        "register": str(task.register or ""),
        "handler": isinstance(task, Handler),
    }


def loop_item(task, value):
    """Pairs an item with the expressions that its loop is made from."""
    loop = {key: child for key, child in task._ds.items() if key == "loop" or key.startswith("with_")}
    source = [text for _, text in texts(loop) if "{" in text]
    return {"value": value, "source": " ".join(source + ["lookup('%s')" % key[5:] for key in loop if key != "loop"])}


def include_items(task):
    """Lists the items of the looped includes around a task, from the outermost."""
    items, parent = [], task._parent
    while parent is not None:
        if getattr(parent, "loop", None) is not None:
            name = getattr(parent.loop_control, "loop_var", None) or "item"
            items.insert(0, loop_item(parent, None if parent.no_log else parent.vars.get(name)))
        parent = parent._parent
    return items


def recorded(method):
    """Ansible only warns when a callback fails, and a lost change would read as a clean run."""

    @functools.wraps(method)
    def guarded(self, *args, **kwargs):
        try:
            method(self, *args, **kwargs)
        except Exception as error:
            self._broken = self._broken or "%s in %s" % (type(error).__name__, method.__name__)

    return guarded


class CallbackModule(CallbackBase):
    CALLBACK_VERSION = 2.0
    CALLBACK_TYPE = "stdout"
    CALLBACK_NAME = "driftbot"

    def __init__(self, *args, **kwargs):
        super().__init__(*args, **kwargs)
        self._broken = ""
        self._play = None
        self._plays_left = set()
        self._hosts_left = set()
        self._texts = set()
        self._tasks = {}
        self._item_statuses = {}
        self._hidden_registers = set()
        watch_vault()
        emit(version=__version__)

    def _note_variables(self, variables):
        new = set(texts(variables)) - self._texts
        if new:
            self._texts |= new
            emit(variables=[{"names": names, "value": value} for names, value in new])

    def _note_hidden_output(self):
        """Records what no_log tasks have registered, which later tasks may use in the open."""
        for host, name in self._hidden_registers:
            registered = self._play.get_variable_manager()._nonpersistent_fact_cache.get(host, {}).get(name)
            emit(secret=[text for names, text in texts(registered) if {"stdout", "content", "json"} & set(names)])
        self._hidden_registers.clear()

    def _task_id(self, task):
        if task._uuid not in self._tasks:
            self._tasks[task._uuid] = len(self._tasks)
            emit(task=describe(task))
            self._note_variables(task.get_vars())
            if task._role:
                self._note_variables(task._role.get_default_vars())
                self._note_variables(task._role.get_vars())
        return self._tasks[task._uuid]

    @recorded
    def _result(self, result, status, is_item=False, ignored=None):
        task, fields, data, host = result._task, result._task_fields, result._result, result._host.get_name()
        if is_item:
            status = "unreachable" if data.get("unreachable") else status
            self._item_statuses.setdefault((host, task._uuid), set()).add(status)
        else:
            seen = self._item_statuses.pop((host, task._uuid), None)
            if seen and (status in seen or status in ("ok", "skipped")):
                return  # This only sums up the items.

        hidden = "censored" in data
        if hidden and task.register:
            self._hidden_registers.add((host, str(task.register)))
        items = include_items(task) + ([loop_item(task, data.get(data.get("ansible_loop_var")))] if is_item else [])
        args = fields.get("args") or {}
        self._note_variables([args, items, data.get("ansible_facts") if task.action.endswith("include_vars") else None])
        event = {
            "task": self._task_id(task),
            "host": host,
            "status": status,
            "items": items,
            "args": args,
            "no_log": hidden,
            "for_real": fields.get("check_mode") is False,
        }
        if status == "skipped":
            if "skip_reason" in data or "skipped_reason" in data:
                event["status"] = "excluded"
        elif status != "ok":
            event.update(
                message=str(data.get("msg") or data.get("reason") or ""),
                ignored=bool(fields.get("ignore_errors") if ignored is None else ignored),
                stops_play=bool(fields.get("any_errors_fatal") or fields.get("run_once")),
            )
        if data.get("changed") and status != "skipped":
            diffs, unit = data.get("diff") or [], data.get("status")
            event["change"] = {
                "diffs": [diff for diff in (diffs if isinstance(diffs, list) else [diffs]) if isinstance(diff, Mapping)],
                "no_diff": fields.get("diff") is False,
                "notify": listed(fields.get("notify")),
                "fields": [str(key) for key in data],
                "output": "\n".join(listed(data.get("stdout")) + listed(data.get("results"))),
                "unit": {key: str(unit.get(key, "")) for key in ("ActiveState", "UnitFileState")} if isinstance(unit, Mapping) else None,
            }
        emit(result=event)

    @recorded
    def v2_playbook_on_task_start(self, task, is_conditional):
        self._task_id(task)  # A result's copy of the task has its variables filled in.

    def v2_playbook_on_handler_task_start(self, task):
        self.v2_playbook_on_task_start(task, False)

    @recorded
    def v2_playbook_on_start(self, playbook):
        self._plays_left = {play._uuid for play in playbook.get_plays()}

    @recorded
    def v2_playbook_on_play_start(self, play):
        manager = play.get_variable_manager()
        if self._play is None:
            reread_vaults(play.get_loader(), manager._inventory._sources)
        self._note_hidden_output()
        self._play = play
        if play._uuid in self._plays_left:  # With serial, a play starts once for each batch.
            self._plays_left.remove(play._uuid)
            self._hosts_left = set(manager._inventory.get_hosts(play.hosts, ignore_restrictions=True))
        for host in manager._inventory.get_hosts(play.hosts):
            self._hosts_left.discard(host)
            variables = manager.get_vars(play=play, host=host, include_hostvars=False)
            facts = {"ansible_" + name for name in variables.get("ansible_facts") or ()}
            self._note_variables({name: value for name, value in variables.items() if name not in facts})

    @recorded
    def v2_playbook_on_no_hosts_matched(self):
        source = self._play._ds
        emit(empty_play=str(source.get("name") or ",".join(listed(source.get("hosts")))))

    @recorded
    def v2_playbook_on_notify(self, handler, host):
        names = [handler.name, handler.get_name(), handler.get_name(include_role_fqcn=False)]
        emit(notified={"task": self._task_id(handler), "host": host.get_name(), "names": listed(names) + listed(handler.listen)})

    def v2_runner_on_ok(self, result):
        self._result(result, "ok")

    def v2_runner_on_skipped(self, result):
        self._result(result, "skipped")

    def v2_runner_on_failed(self, result, ignore_errors=False):
        self._result(result, "failed", ignored=ignore_errors)

    def v2_runner_on_unreachable(self, result):
        self._result(result, "unreachable")

    def v2_runner_item_on_ok(self, result):
        self._result(result, "ok", is_item=True)

    def v2_runner_item_on_skipped(self, result):
        self._result(result, "skipped", is_item=True)

    def v2_runner_item_on_failed(self, result):
        self._result(result, "failed", is_item=True)

    def v2_playbook_on_stats(self, stats):
        self.disabled = True  # The playbook that follows is only there to have this plugin found.
        self._note_hidden_output()
        emit(recap={"failed": sorted(stats.failures), "cut_short": bool(self._plays_left or self._hosts_left), "broken": self._broken})
