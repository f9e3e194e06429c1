// Package ansible evaluates Ansible's playbooks and roles, and stray .j2 files, for the hosts of each inventory.
//
// # From files to calls
//
// A project's files are parsed into tasks. Each playbook that no other imports is then unfolded into a book: its plays,
// roles and includes, written out as calls in the order in which they run. Roles and task files that no playbook
// reaches go into one more book, whose order is made up.
//
// # Clusters and hosts
//
// Each inventory is a cluster. A host gets a job for each task that writes or edits a component's file in one of its
// plays. Hosts that give the same answer to everything that those jobs ask are evaluated once. What no known host
// runs is evaluated for a stand-in: a host without a name, in the groups that each play names.
//
// # Variables
//
// Nothing is run from the top. A job starts at its task, and a view finds each variable when it is first needed, in
// Ansible's order of precedence. Only then are the earlier set_fact and include_vars tasks for that name evaluated.
package ansible
