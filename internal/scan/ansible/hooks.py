"""Writes the events of a check run, and listens in on what Ansible tells no callback.

A hook changes nothing that Ansible does. Workers are forks, so they have the hooks too.
"""

import functools
import json
import os
import re
from collections.abc import Mapping

import yaml
from ansible.errors import AnsibleError
from ansible.parsing.dataloader import DataLoader
from ansible.parsing.vault import VaultLib
from ansible.plugins.action import ActionBase
from ansible.plugins.lookup import LookupBase

FOLDER = os.path.dirname(__file__)
EVENTS = os.path.join(FOLDER, "events.jsonl")
# The passwords that this run has made up, one a line, and what is recorded in their place.
MADE_UP = os.path.join(FOLDER, "made-up")
STAND_IN = "driftbot-new-password"
with open(os.path.join(FOLDER, "settings.json"), encoding="utf-8") as settings:
    SETTINGS = json.load(settings)
CIPHERTEXT = re.compile(rb"\$ANSIBLE_VAULT;[^\n]*\n(?:[ \t]*[0-9a-f]+[ \t\r]*(?:\n|\Z))+")
# These variables hold other variables, or facts, and would multiply the work by the number of hosts.
BULKY = frozenset(("hostvars", "ansible_facts", "ansible_env"))
BULKY_AT_TOP = frozenset(("groups", "vars"))
# The key under which a result holds the module's own verdict.
VERDICT = "driftbot_verdict"

noted = {"variables": set(), "arguments": set(), "data": set()}


def listed(value):
    if value is None:
        return []
    return [str(entry) for entry in (value if isinstance(value, (list, tuple)) else [value])]


def module_of(task):
    return task.action.rpartition(".")[2]


def name_of(plugin):
    return type(plugin).__module__.rpartition(".")[2]


def diffs_of(result):
    diffs = result.get("diff") or []
    return [diff for diff in (diffs if isinstance(diffs, list) else [diffs]) if isinstance(diff, Mapping)]


def with_texts(value, change):
    """Changes each text in a value. A text that stays the same keeps what Ansible has marked it with."""
    if isinstance(value, Mapping):
        return {key: with_texts(child, change) for key, child in value.items()}
    if isinstance(value, list):
        return [with_texts(child, change) for child in value]
    if isinstance(value, str) and change(value) != value:
        return change(value)
    return value


def note_made_up(passwords):
    shortest = 8  # a shorter one may be in any text by chance
    emit(secret=STAND_IN)
    with open(MADE_UP, "a", encoding="utf-8") as file:
        file.write("".join(password + "\n" for password in passwords if len(password) >= shortest))


def steady(value):
    """Takes out of a value the passwords that the next run will make up anew."""
    if not os.path.exists(MADE_UP):
        return value
    with open(MADE_UP, encoding="utf-8") as file:
        passwords = set(file.read().splitlines())
    if not passwords:
        return value
    made_up = re.compile("|".join(map(re.escape, passwords)))
    return with_texts(plain(value), lambda text: made_up.sub(STAND_IN, text))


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
    """Appends one line in one write, since forked workers write here too. Its paths are the real ones, and not the copy's."""
    line = (json.dumps(plain(event)).replace(json.dumps(SETTINGS["prefix"])[1:-1], "") + "\n").encode()
    descriptor = os.open(EVENTS, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600)
    try:
        if os.write(descriptor, line) != len(line):
            raise OSError("the disk is full")
    finally:
        os.close(descriptor)


def texts(value, names=()):
    """Yields each text in a value, with the keys that lead to it."""
    if isinstance(value, Mapping):
        for key, child in value.items():
            if key in BULKY or key in BULKY_AT_TOP and not names:
                continue
            yield from texts(child, names + (str(key),))
    elif isinstance(value, (list, tuple)):
        for child in value:
            yield from texts(child, names)
    elif isinstance(value, (str, int)) and not isinstance(value, bool):
        yield names, str(value)


def pairs(value):
    """Yields the {name, value} pairs in a value, as texts does."""
    if isinstance(value, Mapping):
        if isinstance(value.get("name"), str) and "value" in value:
            yield from texts(value["value"], (str(value["name"]),))
        value = [child for key, child in value.items() if key not in BULKY and key not in BULKY_AT_TOP]
    if isinstance(value, (list, tuple)):
        for child in value:
            yield from pairs(child)


def note(kind, value):
    """Records the texts of a value that are new."""
    for key, found in ((kind, texts(value)), ("data", pairs(value))):
        new = set(found) - noted[key]
        if new:
            noted[key] |= new
            emit(**{key: [{"names": names, "value": text} for names, text in new]})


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


def watch_files():
    """Records each file of variables, whenever and for whichever host it is read."""
    load = DataLoader.load

    def recording(*args, **kwargs):
        document = load(*args, **kwargs)
        if isinstance(document, Mapping):
            note("data", document)
        return document

    DataLoader.load = recording


def around_run(base, wrapper):
    """Has wrapper run each plugin of a kind. It gets the plugin, its run method and that method's arguments."""
    create = base.__init__

    def creating(plugin, *args, **kwargs):
        create(plugin, *args, **kwargs)
        plugin.run = functools.partial(wrapper, plugin, plugin.run)

    base.__init__ = creating


def note_lookup(plugin, run, *args, **kwargs):
    answer = run(*args, **kwargs)
    terms = args[0] if args else kwargs.get("terms")
    if name_of(plugin) != "template" and isinstance(terms, list) and isinstance(answer, list):
        values = [value for value in answer if isinstance(value, str)]
        emit(lookup={"name": name_of(plugin), "terms": [term for term in terms if isinstance(term, str)], "values": values})
    return answer


def keep_verdict(plugin, run, *args, **kwargs):
    """Keeps what failed_when and changed_when are about to overwrite."""
    answer = run(*args, **kwargs)
    if isinstance(answer, dict) and (plugin._task.failed_when or plugin._task.changed_when):
        failed = answer.get("failed", answer.get("rc", 0) not in (0, "0"))
        answer.setdefault(VERDICT, {}).update(failed=bool(failed), changed=bool(answer.get("changed")))
    return answer


def install():
    watch_vault()
    watch_files()
    around_run(LookupBase, note_lookup)
    around_run(ActionBase, keep_verdict)
