# etcd's settings, by the names of their flags. Each can also be given as a variable: ETCD_CERT_FILE for --cert-file.
package lib.etcd

variable(flag) := concat("", ["ETCD_", upper(replace(trim_prefix(flag, "--"), "-", "_"))])

# The text of a setting, what to call it and what to blame. It is undefined if a file of etcd's own may hold it.
setting(flag) := {"name": flag, "blame": [flag], "text": $"{value}"} if {
	input.written[flag] != variable(flag)
	value := input.flags[trim_prefix(flag, "--")]
} else := {"name": name, "blame": [["env", name]], "text": text} if {
	name := variable(flag)
	input.written[flag] == name
	text := input.env[name]
} else := {"name": flag, "blame": [flag, ["env", variable(flag)]], "text": ""} if {
	not input.env.ETCD_CONFIG_FILE
}

# The spellings that Go takes for true.
true_words := {"1", "t", "T", "true", "True", "TRUE"}
