---
heat_template_version: 2018-08-31
parameters:
  name: {type: string}
  times: {type: number, default: 1}
resources:
  greeting:
    type: OS::Heat::Value
    properties:
      value: [{get_param: name}, {get_param: times}]
outputs:
  greeting: {value: {get_attr: [greeting, value]}}
