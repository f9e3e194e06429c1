package erb

import (
	"testing"

	"github.com/kubevet/kubevet/engine/internal/render/template"
	"github.com/kubevet/kubevet/engine/internal/testkit/templatetest"
)

const cookbookFiles = `
-- metadata.rb --
-- attributes/default.rb --
default['kubernetes']['version'] = 'v1.28.3'
default[:kubernetes][:api][:port] = 6443
default['kubernetes']['audit'] = false
-- attributes/api.rb --
default['kubernetes']['url'] = "https://#{node['fqdn']}:#{node['kubernetes']['api']['port']}"
-- templates/default/args.erb --
<%= node['kubernetes']['version'] %> <%= node['kubernetes']['url'] %> <%= @passed %>
  <% if node['kubernetes']['audit'] %>
audit
  <% end %>
`

func TestCookbook(t *testing.T) {
	projects := Find(templatetest.Archive(cookbookFiles), template.Vars{})
	if got := projects[0].Clusters()[0].Version.String(); got != "v1.28.3" {
		t.Errorf("the version is %q", got)
	}
	const line = "args: v1.28.3 https://${node.fqdn}:6443 ${passed}"
	templatetest.Expect(t, templatetest.Render(t, projects, 28), line, "when node.kubernetes.audit is true: "+line+"|audit")
}

func TestCookbookWithTheUsersValues(t *testing.T) {
	vars := template.Vars{Values: map[string]string{"kubernetes": "{url: here, audit: true}", "passed": "1"}}
	templatetest.Expect(t, templatetest.Render(t, Find(templatetest.Archive(cookbookFiles), vars), 28), "args: v1.28.3 here 1|audit")
}

func TestJob(t *testing.T) {
	projects := Find(templatetest.Archive(`
-- jobs/proxy/spec --
properties:
  log.level: {default: 2}
  mode: {description: optional}
-- jobs/proxy/templates/config/bpm.yml.erb --
processes:
- name: sidecar
  executable: /bin/sleep
- name: proxy
  executable: /var/vcap/packages/kubernetes/bin/kube-proxy
  args:
  - --v=<%= p('log.level') %>
  - --master=<%= p('master') %>
  - --profiling=<%= p('profiling', false) %>
<% if_p('mode') do |mode| %>
  - --proxy-mode=<%= mode %>
<% end.else do %>
  - --masquerade-all
<% end %>
<% if_link('cloud') do |cloud| %>
  - --cloud
<% end %>
`), template.Vars{})
	const common = "kube-proxy: --v=2|--master=${p_master}|--profiling=false|"
	templatetest.Expect(t, templatetest.Render(t, projects, 30), common+"--masquerade-all",
		"when mode is defined: "+common+"--proxy-mode=${mode}", "when the link cloud is defined: "+common+"--masquerade-all|--cloud")
}

func TestOtherTemplatesAreLeft(t *testing.T) {
	if projects := Find(templatetest.Archive("-- manifests/init.pp --\n-- templates/a.erb --\n-- spec/a_spec.rb --\n"), template.Vars{}); len(projects) > 0 {
		t.Errorf("got %d projects", len(projects))
	}
}
