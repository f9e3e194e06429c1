rules:
  bugs:
    # It takes a variable in the pattern of an argument for an iteration.
    top-level-iteration:
      ignore:
        files: [policies/lib/startup.rego]
  idiomatic:
    # A folder is a component, and a rule's id is the name of its file.
    directory-package-mismatch:
      level: ignore
    # kubevet queries each rule's findings itself.
    no-defined-entrypoint:
      level: ignore
    # In a rule's head, it reports variables that the body declares.
    use-some-for-output-vars:
      level: ignore
  style:
    # A chain of else keeps its last resort beside the cases that come first.
    default-over-else:
      level: ignore
    # Every function is about the one component in the input.
    external-reference:
      level: ignore
    # It takes Kubernetes' names of fields, as the keys of an object, for names of rules.
    prefer-snake-case:
      level: ignore
