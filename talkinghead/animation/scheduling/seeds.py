"""A seed for each node that depends on nothing outside its own line."""

from collections import Counter

from talkinghead.script.tree import Actor, Fork, Group, Node, Say, Timed, walk


def node_seeds(body: Node, seed: int) -> dict[int, str]:
    """Return seeds by `id(node)`, made of the actor, the text and how often it has come before."""
    seeds: dict[int, str] = {}
    counts: Counter[tuple[str, str]] = Counter()
    for actor, node in walk(body):
        if id(node) in seeds or _is_plain_structure(node):
            continue
        key = (actor.casefold(), _describe(node))
        own = seeds[id(node)] = f"{seed}/{key[0]}/{key[1]}/{counts[key]}"
        counts[key] += 1
        if isinstance(node, Say):
            inside = (inner for mark in node.marks for _, inner in walk(mark.node))
            for index, inner in enumerate(each for each in inside if not isinstance(each, Say)):
                seeds[id(inner)] = f"{own}/{index}"
    return seeds


def _is_plain_structure(node: Node) -> bool:
    return isinstance(node, Actor | Fork | Timed) or (isinstance(node, Group) and not node.duration)


def _describe(node: Node) -> str:
    """Return a line's spoken words, or a form's name with the words that it goes with."""
    if isinstance(node, Say):
        # Spoken rather than written, so that the kind of quotes or spaces makes no difference.
        return " ".join(word.text.casefold() for word in node.words)
    line = next((_describe(inner) for _, inner in walk(node) if isinstance(inner, Say)), "")
    return f"[{type(node).__name__} {getattr(node, 'name', '')}]{line}"
