---
- name: Check the stores
  ansible.builtin.fail:
    msg: "{{ _glance_problem }}"
  when: _glance_problem is truthy
  vars:
    _glance_problem: >-
      {%- if glance_image_directory is not abs -%}
        glance_image_directory must be an absolute path.
      {%- elif glance_reserved_gb | default(0, true) | int < 0 or glance_project_quota_gb | int < 0 -%}
        glance_reserved_gb and glance_project_quota_gb cannot be negative.
      {%- elif glance_rbd and glance_s3 -%}
        New images go to one store. Give glance_rbd or glance_s3.
      {%- elif glance_rbd and not (glance_rbd.monitors | default([]) | join(',') is match('[A-Za-z0-9_.:,-]+\Z')
                                   and glance_rbd.key | default('') | trim is match('[A-Za-z0-9+/=]+\Z')) -%}
        glance_rbd needs monitors, each as HOST or HOST:PORT, and a key in Base64.
      {%- elif glance_s3 and ['url', 'bucket', 'access_key', 'secret_key'] | difference(glance_s3 | dict2items | selectattr('value') | map(attribute='key')) -%}
        glance_s3 needs url, bucket, access_key and secret_key.
      {%- elif glance_s3 and (glance_s3.access_key ~ glance_s3.secret_key) is search('[]@:?# []') -%}
        Glance puts the keys of glance_s3 into a URL unquoted, so they may hold no space and none of @:?#[]
      {%- elif glance_s3 and glance_s3.url is not match('https?://[A-Za-z0-9_.:-]+/?\Z') -%}
        glance_s3.url must be http:// or https:// with a host and perhaps a port.
      {%- endif -%}
