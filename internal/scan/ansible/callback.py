"""Records a check run for driftbot, as JSON lines in the folder above this file's.

It decides nothing: events.go reads what it writes. What it writes holds
secrets, so it prints nothing. It works with ansible-core 2.14 to 2.21.
"""

import functools
import gc
import importlib.util
import os
import sys
from collections.abc import Mapping

from ansible.executor import task_result
from ansible.inventory.manager import split_host_pattern
from ansible.playbook.block import Block
from ansible.playbook.handler import Handler
from ansible.playbook.task_include import TaskInclude
from ansible.plugins.callback import CallbackBase
from ansible.release import __version__


def load(name):
    """Loads a module from the folder above. Ansible would take any other file in this one for a plugin."""
    spec = importlib.util.spec_from_file_location("driftbot_" + name, os.path.join(os.path.dirname(os.path.dirname(__file__)), name + ".py"))
    if spec.name not in sys.modules:
        sys.modules[spec.name] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(sys.modules[spec.name])
    return sys.modules[spec.name]


hooks = load("hooks")
guards = load("guards")
evidence = load("evidence")
emit, listed, note, texts = hooks.emit, hooks.listed, hooks.note, hooks.texts

# Ansible forks for each task. Each fork would search all that is loaded for garbage, and so copy its pages.
gc.freeze()
gc.set_threshold(100_000)

# A playbook that starts ansible-playbook itself must not look for this plugin.
os.environ.pop("ANSIBLE_STDOUT_CALLBACK", None)
# Without these, a no_log task that its condition turns off looks like one that check mode skips.
KEPT = ("skip_reason", "skipped_reason", "unreachable", hooks.VERDICT)
if hasattr(task_result, "_PRESERVE"):
    task_result._PRESERVE = tuple(task_result._PRESERVE) + KEPT
else:  # ansible-core 2.21
    from ansible._internal import _task

    _task.PRESERVE = tuple(_task.PRESERVE) + KEPT


def registers(task):
    """Lists the variables that a task sets. From ansible-core 2.21 on they can be several."""
    return listed(list(task.register) if isinstance(task.register, Mapping) else task.register or None)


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
        "failed_when": listed(task.failed_when),
        "loops": task.loop is not None,
        "loop": loop_item(task, None)["source"] if task.loop is not None else "",
        "once": bool(task.run_once),
        "delegate": str(task.delegate_to or ""),
        "register": (registers(task) or [""])[0],
        "handler": isinstance(task, Handler),
    }


def loop_item(task, value):
    """Pairs an item with the expressions that its loop is made from."""
    loop = {key: child for key, child in task._ds.items() if key == "loop" or key.startswith("with_")}
    source = [text for _, text in texts(loop) if "{" in text]
    source += ["lookup('%s')" % key[5:] for key in loop if key != "loop"]
    return {"value": value, "source": " ".join(source), "variable": loop_variable(task)}


def loop_variable(task):
    return getattr(task.loop_control, "loop_var", None) or "item"


def include_items(task):
    """Lists the items of the looped includes around a task, from the outermost."""
    items, parent = [], task._parent
    while parent is not None:
        if getattr(parent, "loop", None) is not None:
            items.insert(0, loop_item(parent, None if parent.no_log else parent.vars.get(loop_variable(parent))))
        parent = parent._parent
    return items


def dynamic_include(task):
    """Returns the include_tasks or include_role that brought the task in, or None."""
    parent = task._parent
    while parent is not None and (not isinstance(parent, TaskInclude) or parent.statically_loaded):
        parent = parent._parent
    return parent


def tasks_in(entries, in_rescue=False):
    """Yields each task of some blocks, and whether it runs only after a failure."""
    for entry in entries:
        if isinstance(entry, Block):
            yield from tasks_in(entry.block, in_rescue)
            yield from tasks_in(entry.rescue, True)
            yield from tasks_in(entry.always, in_rescue)
        elif not entry.implicit:
            yield entry, in_rescue


def describe_play(play, inventory):
    def hosts(pattern, ignore_limits):
        return [host.get_name() for host in inventory.get_hosts(pattern, ignore_limits=ignore_limits, ignore_restrictions=True)]

    patterns = [pattern.lstrip("&") for pattern in split_host_pattern(play.hosts) if not pattern.startswith("!")]
    return {
        "name": str(play._ds.get("name") or ",".join(listed(play._ds.get("hosts")))),
        "hosts": hosts(play.hosts, False),
        "without_limit": hosts(play.hosts, True),
        "unknown": [pattern for pattern in patterns if pattern not in inventory.groups and not hosts(pattern, True)],
        "tags": sorted(set(listed(list(play.only_tags))) - {"all"}),
        "skip_tags": sorted(listed(list(play.skip_tags))),
    }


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
        self._described = None
        self._planned = {}
        self._roles_at = {}
        self._tasks = {}
        self._item_statuses = {}
        self._hidden_registers = set()
        # Each wraps those before it.
        evidence.install()
        guards.install()
        hooks.install()
        self._watch_tags()
        emit(version=__version__)

    def _watch_tags(self):
        """Every block passes this filter, an included one too. No event tells of a task that does not start."""
        filter_tagged = Block.filter_tagged_tasks

        def recording(block, *args, **kwargs):
            kept = filter_tagged(block, *args, **kwargs)
            self._plan([block], [kept])
            return kept

        Block.filter_tagged_tasks = recording

    def _is_repeat(self, task):
        """Ansible runs a role once in a play, unless its parameters differ or it allows duplicates."""
        if not task._role or task._role._metadata.allow_duplicates or dynamic_include(task):
            return False
        roles = self._roles_at.setdefault(task.get_path(), [])
        if task._role in roles:
            return True
        roles.append(task._role)
        return False

    @recorded
    def _plan(self, blocks, kept_blocks):
        kept = {task._uuid for task, _ in tasks_in(kept_blocks)}
        for task, in_rescue in tasks_in(blocks):
            filtered = task._uuid not in kept
            if (filtered or not in_rescue) and not self._is_repeat(task):
                self._planned[task._uuid] = (task, filtered)

    @recorded
    def _end_play(self):
        if self._described:
            planned = [{"task": self._task_id(task), "filtered": filtered} for task, filtered in self._planned.values()]
            handlers = [self._handler(handler) for handler, _ in tasks_in(self._play.handlers) if isinstance(handler, Handler)]
            emit(play=dict(self._described, planned=planned, handlers=handlers))
        self._planned = {}
        self._roles_at = {}

    def _note_hidden_output(self):
        """Records what no_log tasks have registered, which later tasks may use in the open."""
        for host, name, is_projection in self._hidden_registers:
            registered = self._play.get_variable_manager()._nonpersistent_fact_cache.get(host, {}).get(name)
            is_part = is_projection and not (isinstance(registered, Mapping) and "changed" in registered)
            emit(secret=[text for names, text in texts(registered) if is_part or {"stdout", "content", "json"} & set(names)])
        self._hidden_registers.clear()

    def _task_id(self, task):
        if task._uuid not in self._tasks:
            self._tasks[task._uuid] = len(self._tasks)
            include = dynamic_include(task)
            emit(task=dict(describe(task), include=self._tasks.get(include._uuid) if include else None))
            note("variables", task.get_vars())
            note("data", task.environment)
            if task._role:
                note("variables", task._role.get_default_vars())
                note("variables", task._role.get_vars())
        return self._tasks[task._uuid]

    def _handler(self, handler):
        names = [handler.name, handler.get_name(), handler.get_name(include_role_fqcn=False)]
        return {"task": self._task_id(handler), "names": listed(names) + listed(handler.listen)}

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
        if hidden:
            self._hidden_registers.update((host, name, isinstance(task.register, Mapping)) for name in registers(task))
        items = include_items(task) + ([loop_item(task, data.get(data.get("ansible_loop_var")))] if is_item else [])
        args = fields.get("args") or {}
        note("arguments", [args, items, data.get("ansible_facts") if task.action.endswith("include_vars") else None])
        event = {
            "task": self._task_id(task),
            "host": host,
            "status": status,
            "items": items,
            "args": hooks.steady(args),
            "no_log": hidden,
            "for_real": fields.get("check_mode") is False,
            "is_item": is_item,
            "verdict": data.get(hooks.VERDICT),
            "notify": listed(fields.get("notify")),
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
            unit = data.get("status")
            event["change"] = {
                "diffs": hooks.steady(hooks.diffs_of(data)),
                "no_diff": fields.get("diff") is False,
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

    def _note_earlier_reading(self, loader, inventory):
        """Records what Ansible read before it loaded this plugin, for the hosts outside this run too."""
        hooks.reread_vaults(loader, inventory._sources)
        note("data", [document for document in loader._FILE_CACHE.values() if isinstance(document, Mapping)])
        note("data", [entry.vars for entry in (*inventory.hosts.values(), *inventory.groups.values())])

    @recorded
    def v2_playbook_on_play_start(self, play):
        manager = play.get_variable_manager()
        if self._play is None:
            self._note_earlier_reading(play.get_loader(), manager._inventory)
        self._note_hidden_output()
        is_new = play._uuid in self._plays_left  # With serial, a play starts once for each batch.
        if is_new:
            self._end_play()
        self._play = play
        if is_new:
            self._plays_left.remove(play._uuid)
            self._described = describe_play(play, manager._inventory)
            self._hosts_left = set(manager._inventory.get_hosts(play.hosts, ignore_restrictions=True))
        for host in manager._inventory.get_hosts(play.hosts):
            self._hosts_left.discard(host)
            variables = manager.get_vars(play=play, host=host, include_hostvars=False)
            facts = {"ansible_" + name for name in variables.get("ansible_facts") or ()}
            note("variables", {name: value for name, value in variables.items() if name not in facts})

    @recorded
    def v2_playbook_on_no_hosts_matched(self):
        if not self._described["without_limit"]:
            blocks = self._play.compile()
            self._plan(blocks, blocks)

    @recorded
    def v2_playbook_on_notify(self, handler, host):
        emit(notified=dict(self._handler(handler), host=host.get_name()))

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
        self._end_play()
        self._note_hidden_output()
        emit(recap={"failed": sorted(stats.failures), "cut_short": bool(self._plays_left or self._hosts_left), "broken": self._broken})
