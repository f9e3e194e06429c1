title: Setting some hard eviction thresholds switches the others off
description: |
  `evictionHard` replaces the default thresholds as a whole. A node that names only memory is no longer protected
  from a full disk, and the other way round. From 1.33, `mergeDefaultEvictionSettings` keeps the defaults.
level: warning
components: [kubelet]
triggers: [config.evictionHard]
let:
  given: input.config.evictionHard
  signals: >-
    size(input.traits.evictsOn) > 0 ? input.traits.evictsOn :
    ['memory.available', 'nodefs.available', 'nodefs.inodesFree', 'imagefs.available']
  lost: signals.filter(s, !(s in given))
  mergeable: input.minor >= 33 && !('--eviction-hard' in input.written) && !input.traits.fixedKeys
  # Whoever sets nothing but 0% means to have no eviction.
  wanted: given.exists(s, !(given[s] in ['0%', '100%']))
when: wanted && ('memory.available' in lost || 'nodefs.available' in lost)
message: >-
  {config.evictionHard} replaces all default thresholds, so kubelet no longer evicts on {{ lost }}. List them
  too{{ mergeable ? ', or set mergeDefaultEvictionSettings' : '' }}.
blame: [config.evictionHard]
