apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: converterclasses.remold.dev
spec:
  group: remold.dev
  scope: Namespaced
  names:
    kind: ConverterClass
    listKind: ConverterClassList
    plural: converterclasses
    singular: converterclass
    shortNames: [convclass]
    categories: [remold]
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - { name: Ready, type: string, jsonPath: '.status.conditions[?(@.type=="Ready")].status' }
        - { name: Reason, type: string, jsonPath: '.status.conditions[?(@.type=="Ready")].reason' }
        - { name: Queued, type: integer, jsonPath: .status.queued }
        - { name: Running, type: integer, jsonPath: .status.running }
        - { name: Standby, type: integer, jsonPath: .status.standby }
        - { name: Max, type: integer, jsonPath: .spec.maxConcurrent }
        - { name: Image, type: string, jsonPath: .spec.image, priority: 1 }
        - { name: Age, type: date, jsonPath: .metadata.creationTimestamp }
      schema:
        openAPIV3Schema:
          description: >-
            How one kind of conversion runs. The built-in classes are image, audio, video, document, archive, browser
            and ocr. A class of any other name is your own, and says in `converts` what it converts. A change takes
            effect at once: standby Jobs are replaced, and accepted conversions keep their command and options.
          type: object
          required: [spec]
          x-kubernetes-validations:
            - message: >-
                the name must be a worker type (image, audio, video, document or archive), browser or ocr, unless the
                class has spec.converts, which those cannot have
              rule: >-
                (self.metadata.name in ['image', 'audio', 'video', 'document', 'archive', 'browser', 'ocr']) !=
                has(self.spec.converts)
            # The gateway finds a Job from the name of its pod, which Kubernetes would shorten.
            - message: the name must be 1 to 40 lower-case letters, digits or hyphens
              rule: self.metadata.name.matches('^[a-z0-9-]{1,40}$')
          properties:
            apiVersion: { type: string, description: 'Always remold.dev/v1alpha1.' }
            kind: { type: string, description: Always ConverterClass. }
            metadata: { type: object }
            spec:
              description: The pod of each Job, and how many of them run.
              type: object
              required: [image]
              properties:
                image:
                  description: The converter image.
                  type: string
                  minLength: 1
                imagePullPolicy:
                  description: When to pull the image.
                  type: string
                  enum: [Always, IfNotPresent, Never]
                imagePullSecrets:
                  description: Secrets for pulling the image.
                  type: array
                  items:
                    type: object
                    required: [name]
                    properties:
                      name: { type: string, description: A Secret in this namespace. }
                resources:
                  description: CPU and memory of a worker. Engines fit their threads to the CPU limit.
                  type: object
                  properties:
                    requests:
                      description: What the scheduler sets aside.
                      type: object
                      additionalProperties: { x-kubernetes-int-or-string: true }
                    limits:
                      description: What a worker may use. Past the memory limit a conversion fails with out_of_memory.
                      type: object
                      additionalProperties: { x-kubernetes-int-or-string: true }
                workVolumeSize:
                  description: The size limit of the volume that holds input, output and temporary files.
                  type: string
                  pattern: '^[0-9]+(\.[0-9]+)?(k|[MGT]|[KMGT]i)?$'
                  default: 20Gi
                nodeSelector:
                  description: Labels that a worker's node must have.
                  type: object
                  additionalProperties: { type: string }
                tolerations:
                  description: The tolerations of a worker, as in a pod.
                  type: array
                  items: { type: object, x-kubernetes-preserve-unknown-fields: true }
                affinity:
                  description: The affinity of a worker, as in a pod.
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                priorityClassName:
                  description: The PriorityClass of a worker.
                  type: string
                runtimeClassName:
                  description: The RuntimeClass of a worker, such as gVisor's or Kata's.
                  type: string
                podLabels:
                  description: More labels for each worker pod.
                  type: object
                  additionalProperties: { type: string }
                podAnnotations:
                  description: Annotations for each worker pod.
                  type: object
                  additionalProperties: { type: string }
                caConfigMap:
                  description: A ConfigMap whose ca.crt workers trust, for an object store with a private certificate.
                  type: string
                timeoutSeconds:
                  description: How long one attempt may take, from when a worker takes it.
                  type: integer
                  minimum: 1
                  maximum: 604800
                  default: 900
                maxConcurrent:
                  description: How many conversions run at once. Standby Jobs do not count.
                  type: integer
                  minimum: 1
                  default: 4
                maxConcurrentPerAccount:
                  description: How many of those one account may run. Unset, an account may take every slot.
                  type: integer
                  minimum: 1
                standby:
                  description: How many Jobs wait with their engine loaded, so that a conversion need not wait for a pod.
                  type: integer
                  minimum: 0
                  default: 0
                maxConversionsPerJob:
                  description: Above 1, a Job that has completed a conversion may take the next of the same account.
                  type: integer
                  minimum: 1
                  default: 1
                maxConversionsPerSharedJob:
                  description: How many items of a bulk with `share_jobs` one Job may serve. At 1 that wish is ignored.
                  type: integer
                  minimum: 1
                  default: 100
                paused:
                  description: While true, no conversion is admitted. Those that run finish, and the others stay queued.
                  type: boolean
                formats:
                  description: The sources and targets of your own class that Remold does not know.
                  type: array
                  maxItems: 32
                  items:
                    type: object
                    required: [name, mime]
                    properties:
                      name: { type: string, description: 'Its name in target_format, and the ending of its outputs.' }
                      mime: { type: string, description: 'Its MIME type, in lower case.' }
                      extensions:
                        { type: array, maxItems: 16, items: { type: string }, description: Endings without the dot. }
                      text: { type: boolean, description: 'It is text, known by its declared type or its ending.' }
                      magic:
                        description: It is binary, and known by these bytes.
                        type: object
                        required: [bytes]
                        properties:
                          bytes: { type: string, description: In hexadecimal. Quote it. }
                          offset: { type: integer, description: 'Where they start, if not at 0.' }
                converts:
                  description: What your own class converts. Each entry gives every pair of a source and a target.
                  type: array
                  maxItems: 16
                  items:
                    type: object
                    required: [from, to, command]
                    properties:
                      from: { type: array, maxItems: 16, items: { type: string }, description: Names of formats. }
                      to: { type: array, maxItems: 16, items: { type: string }, description: Names of formats. }
                      command:
                        description: >-
                          A program and its arguments, with no shell. The worker fills in {input}, {output}, {source},
                          {target} and {options.KEY}.
                        type: array
                        items: { type: string }
                      stdout: { type: boolean, description: The output is what the program prints. }
                      options:
                        description: What a caller may choose. None is free text.
                        type: array
                        maxItems: 32
                        items:
                          type: object
                          required: [key, label, type]
                          properties:
                            key: { type: string, description: Its name in a request. }
                            label: { type: string, description: Its name for people. }
                            help: { type: string, description: What it does. }
                            group: { type: string, description: A heading to show it under. }
                            type: { type: string, description: 'enum, integer, number or boolean.' }
                            values:
                              description: The values of an enum.
                              type: array
                              items: { x-kubernetes-int-or-string: true }
                            min: { type: number, description: The least value of an integer or a number. }
                            max: { type: number, description: The greatest. }
                            default:
                              description: The value when neither the request nor the preset has one.
                              x-kubernetes-preserve-unknown-fields: true
                      presets:
                        description: Named sets of values. The first is the default. Without any there is one, standard.
                        type: array
                        maxItems: 16
                        items:
                          type: object
                          required: [id, label]
                          properties:
                            id: { type: string, description: Its name in a request. }
                            label: { type: string, description: Its name for people. }
                            params:
                              description: Values of options, by key.
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
            status:
              description: The load and health of the class.
              type: object
              properties:
                observedGeneration:
                  description: The generation of the spec that this status answers.
                  type: integer
                  format: int64
                queued:
                  description: Conversions that wait for a slot, the backlog included.
                  type: integer
                backlog:
                  description: Queued conversions that wait in MongoDB and have no resource yet.
                  type: integer
                running:
                  description: Conversions that hold a slot.
                  type: integer
                standby:
                  description: Standby Jobs whose pod runs.
                  type: integer
                conditions:
                  description: >-
                    Ready is False while the class is invalid or its Jobs cannot start, and says why. A pause is True,
                    as Paused.
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [type]
                  items:
                    type: object
                    required: [type, status, reason, message, lastTransitionTime]
                    properties:
                      type: { type: string, description: Ready. }
                      status: { type: string, enum: ['True', 'False', Unknown], description: Whether it holds. }
                      reason: { type: string, description: 'Why, in one CamelCase word.' }
                      message: { type: string, description: 'Why, in a sentence.' }
                      lastTransitionTime: { type: string, format: date-time, description: When status last changed. }
                      observedGeneration: { type: integer, format: int64, description: The generation it answers. }
