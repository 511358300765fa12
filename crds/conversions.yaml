apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: conversions.remold.dev
spec:
  group: remold.dev
  scope: Namespaced
  names:
    kind: Conversion
    listKind: ConversionList
    plural: conversions
    singular: conversion
    shortNames: [conv]
    categories: [remold]
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - { name: Source, type: string, jsonPath: .metadata.labels.remold\.dev/source-format }
        - { name: Target, type: string, jsonPath: .spec.targetFormat }
        - { name: Worker, type: string, jsonPath: .metadata.labels.remold\.dev/worker-type }
        - { name: Phase, type: string, jsonPath: .status.phase }
        - { name: Progress, type: integer, jsonPath: .status.progress }
        - { name: Reason, type: string, jsonPath: '.status.conditions[?(@.type=="Succeeded")].reason', priority: 1 }
        - { name: Attempts, type: integer, jsonPath: .status.attempts, priority: 1 }
        - { name: Job, type: string, jsonPath: .status.jobName, priority: 1 }
        - { name: Age, type: date, jsonPath: .metadata.creationTimestamp }
      schema:
        openAPIV3Schema:
          description: >-
            One file to convert, or several to join. The API writes one for each conversion and names it by its id. One written by hand
            runs under the account of its file, has its uid as its id, and is never collected. Deleting an unfinished
            Conversion cancels it.
          type: object
          required: [spec]
          properties:
            apiVersion: { type: string, description: 'Always remold.dev/v1alpha1.' }
            kind: { type: string, description: Always Conversion. }
            metadata: { type: object }
            spec:
              description: What to convert, and how. Only `cancelled` can change.
              type: object
              required: [targetFormat]
              x-kubernetes-validations:
                - message: spec is immutable, except for cancelled
                  rule: >-
                    self.inputFileId == oldSelf.inputFileId && self.targetFormat == oldSelf.targetFormat &&
                    (has(self.preset) ? self.preset : '') == (has(oldSelf.preset) ? oldSelf.preset : '') &&
                    self.options == oldSelf.options && self.preserveMetadata == oldSelf.preserveMetadata
                - message: spec is immutable, except for cancelled
                  rule: >-
                    (has(self.inputFileIds) ? has(oldSelf.inputFileIds) && self.inputFileIds == oldSelf.inputFileIds :
                    !has(oldSelf.inputFileIds)) &&
                    (has(self.assets) ? has(oldSelf.assets) && self.assets == oldSelf.assets : !has(oldSelf.assets))
                - message: either inputFileId or inputFileIds is required, and not both
                  rule: has(self.inputFileIds) == (self.inputFileId == 'none')
                - message: assets needs its page in inputFileIds
                  rule: '!has(self.assets) || has(self.inputFileIds)'
                - message: cancelled cannot be turned off again
                  rule: self.cancelled || !oldSelf.cancelled
              properties:
                inputFileId:
                  description: >-
                    The id of a finalized file. Leave it out with `inputFileIds`: it then reads `none`, so a controller
                    too old to know that field fails the conversion.
                  type: string
                  default: none
                  minLength: 1
                  maxLength: 63
                inputFileIds:
                  description: Several files of one account to join, in order, or the one page that has `assets`.
                  type: array
                  minItems: 1
                  maxItems: 100
                  items: { type: string, minLength: 1, maxLength: 63 }
                assets:
                  description: The ids of the files that an HTML or Markdown input links to, by their relative paths.
                  type: object
                  maxProperties: 200
                  additionalProperties: { type: string, minLength: 1, maxLength: 63 }
                targetFormat:
                  description: The format to make, such as webp or pdf. GET /v1/formats lists the targets of each source.
                  type: string
                  minLength: 1
                  maxLength: 16
                preset:
                  description: The id of one of the target's presets. Without it, the first.
                  type: string
                  minLength: 1
                  maxLength: 32
                options:
                  description: >-
                    Options that override the preset, such as width. Quote decimals and booleans. Passwords are never
                    kept in a resource, so a conversion that needs one must come through the API.
                  type: object
                  default: {}
                  maxProperties: 32
                  additionalProperties:
                    x-kubernetes-int-or-string: true
                  x-kubernetes-validations:
                    - message: passwords cannot be kept in a resource; send them through the API
                      rule: "!('password' in self) && !('input_password' in self)"
                preserveMetadata:
                  description: Keeps location, camera, author and tags, which are otherwise removed.
                  type: boolean
                  default: false
                cancelled:
                  description: Set it to true to cancel the conversion. It cannot be turned off again.
                  type: boolean
                  default: false
            status:
              description: What the controller has recorded of the conversion.
              type: object
              default: { phase: Queued }
              properties:
                phase:
                  description: The status that the REST API gives, capitalised. The last three never change.
                  type: string
                  enum: [Queued, Scanning, Processing, Completed, Failed, Cancelled]
                observedGeneration:
                  description: The generation of the spec that this status answers.
                  type: integer
                  format: int64
                conversionId:
                  description: The id of the conversion in REST and GraphQL.
                  type: string
                sourceFormat:
                  description: The format of the input.
                  type: string
                workerType:
                  description: The worker_type of the REST API.
                  type: string
                className:
                  description: The ConverterClass that does the work.
                  type: string
                jobName:
                  description: The Job of the current or last attempt.
                  type: string
                attempts:
                  description: How many times a worker has taken the conversion, three at most.
                  type: integer
                progress:
                  description: Percent done, updated at most every 5 seconds.
                  type: integer
                  minimum: 0
                  maximum: 100
                queuedAt:
                  description: When the conversion was accepted.
                  type: string
                  format: date-time
                startedAt:
                  description: When a worker first took it.
                  type: string
                  format: date-time
                completedAt:
                  description: When it completed, failed or was cancelled.
                  type: string
                  format: date-time
                waiting:
                  description: Why a queued conversion has not started.
                  type: object
                  properties:
                    reason:
                      description: >-
                        Pending, Paused, NoFreeSlot, BackOff, ClassMissing, JobRefused, Starting, Unschedulable or
                        ImagePull.
                      type: string
                    message:
                      description: The reason in a sentence.
                      type: string
                output:
                  description: The file that a completed conversion made.
                  type: object
                  properties:
                    fileId: { type: string, description: Its file id. }
                    sizeBytes: { type: integer, format: int64, description: Its size. }
                    sha256: { type: string, description: 'Its SHA-256, in hexadecimal.' }
                    facts:
                      description: What the worker knows of the output. Only the keys that apply to it are there.
                      type: object
                      properties:
                        pages: { type: integer, description: Its pages or slides. }
                        width: { type: integer, description: 'In pixels, as a viewer shows it.' }
                        height: { type: integer, description: 'In pixels, as a viewer shows it.' }
                        frames: { type: integer, description: The frames of an animation or a film. }
                        durationSeconds: { type: number, description: How long it plays. }
                        sheets:
                          { type: array, items: { type: string }, description: The names of its first 256 sheets. }
                        entries: { type: integer, description: The entries of an archive. }
                inputFacts:
                  description: What the worker knows of the input. Only the keys that apply to it are there.
                  type: object
                  properties:
                    pages: { type: integer, description: Its pages or slides. }
                    width: { type: integer, description: 'In pixels, as a viewer shows it.' }
                    height: { type: integer, description: 'In pixels, as a viewer shows it.' }
                    frames: { type: integer, description: The frames of an animation or a film. }
                    durationSeconds: { type: number, description: How long it plays. }
                    sheets: { type: array, items: { type: string }, description: The names of its first 256 sheets. }
                    entries: { type: integer, description: The entries of an archive. }
                warnings:
                  description: What the output lacks, or what had to be guessed. A file that came through whole has none.
                  type: array
                  items:
                    type: object
                    properties:
                      code: { type: string, description: 'The kind of warning, such as content_omitted.' }
                      message: { type: string, description: A sentence for the owner of the file. }
                error:
                  description: Why the conversion failed.
                  type: object
                  properties:
                    code:
                      description: The error_code of the REST API, or the code with which it would refuse this spec.
                      type: string
                    message:
                      description: A sentence for the owner of the file.
                      type: string
                conditions:
                  description: >-
                    Admitted is True once the conversion has a Job. Succeeded is Unknown until the end, and then True
                    or False.
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [type]
                  items:
                    type: object
                    required: [type, status, reason, message, lastTransitionTime]
                    properties:
                      type: { type: string, description: Admitted or Succeeded. }
                      status: { type: string, enum: ['True', 'False', Unknown], description: Whether it holds. }
                      reason: { type: string, description: 'Why, in one CamelCase word.' }
                      message: { type: string, description: 'Why, in a sentence.' }
                      lastTransitionTime: { type: string, format: date-time, description: When status last changed. }
                      observedGeneration: { type: integer, format: int64, description: The generation it answers. }
