apiVersion: remold.dev/v1alpha1
kind: ConverterClass
metadata:
  name: graphviz
spec:
  image: registry.example.com/graphviz-converter:1
  standby: 1
  resources:
    requests: { cpu: 50m, memory: 128Mi }
    limits: { cpu: 1, memory: 1Gi }
  formats:
    - { name: dot, mime: text/vnd.graphviz, extensions: [dot, gv], text: true }
  converts:
    - from: [dot]
      to: [svg, png]
      command: [dot, '-T{target}', '-K{options.layout}', '-Gdpi={options.dpi}', -o, '{output}', '{input}']
      options:
        - { key: layout, label: Layout, type: enum, values: [dot, neato, circo], default: dot }
        - { key: dpi, label: Resolution, type: integer, min: 36, max: 600, default: 96 }
