title: kube-proxy's port range is malformed
description: "`portRange` is one port, `FIRST-LAST` or `FIRST+COUNT`, up to 65535. Only the userspace mode ever used it."
level: error
components: [kube-proxy]
until: 30
triggers: [config.portRange]
let:
  range: input.config.portRange.trim()
  ends: range.replace('+', '-').split('-').map(part, int(part))
  last: "range.contains('+') ? ends[0] + ends[1] : ends[size(ends) - 1]"
when: range != '' && (!range.matches(r'^\d{1,9}([-+]\d{1,9})?$') || last < ends[0] || last > 65535)
message: '{config.portRange} is "{{ range }}": kube-proxy refuses to start. Write it like 40000-41000, or remove it.'
blame: [config.portRange]
