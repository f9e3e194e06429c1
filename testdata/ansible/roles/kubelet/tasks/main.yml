- name: Install the kubelet's extra arguments
  ansible.builtin.template:
    src: kubelet.env.j2
    dest: /etc/default/kubelet
