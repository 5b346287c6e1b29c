---
- name: Check the image directory
  ansible.builtin.assert:
    that: glance_image_directory is abs
    fail_msg: glance_image_directory must be an absolute path.
    quiet: true
