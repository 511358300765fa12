# Conversions that feed one another.
tags:
  - name: Pipelines

paths:
  /pipelines:
    post:
      operationId: createPipeline
      x-scope: convert:write
      tags: [Pipelines]
      summary: Create conversions whose outputs are the inputs of later ones
      description: >-
        Needs `convert:write`. Every step is checked first, and a refusal names its step in `details.step`. There may be
        one step more than the tier's `bulk_max`, and each is charged as a conversion.
      parameters: [{ $ref: '#/components/parameters/IdempotencyKey' }]
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: '#/components/schemas/PipelineRequest' } } }
      responses:
        '202':
          description: Accepted.
          content: { application/json: { schema: { $ref: '#/components/schemas/Pipeline' } } }
        '400': { $ref: '#/components/responses/BadRequest' }
        '401': { $ref: '#/components/responses/Unauthorized' }
        '403': { $ref: '#/components/responses/Forbidden' }
        '404': { $ref: '#/components/responses/NotFound' }
        '409': { $ref: '#/components/responses/Conflict' }
        '413': { $ref: '#/components/responses/TooLarge' }
        '429': { $ref: '#/components/responses/RateLimited' }
        '503': { $ref: '#/components/responses/Unavailable' }
    get:
      operationId: listPipelines
      x-scope: history:read
      tags: [Pipelines]
      summary: List pipelines, newest first
      description: Needs `history:read`.
      parameters: [{ $ref: '#/components/parameters/Limit' }, { $ref: '#/components/parameters/Cursor' }]
      responses:
        '200':
          description: A page.
          content: { application/json: { schema: { $ref: '#/components/schemas/PipelinePage' } } }
        '400': { $ref: '#/components/responses/BadRequest' }
        '401': { $ref: '#/components/responses/Unauthorized' }
        '403': { $ref: '#/components/responses/Forbidden' }
        '429': { $ref: '#/components/responses/RateLimited' }
        '503': { $ref: '#/components/responses/Unavailable' }

  /pipelines/{id}:
    get:
      operationId: getPipeline
      tags: [Pipelines]
      summary: Read the status of a pipeline and its steps
      parameters: [{ $ref: '#/components/parameters/Id' }, { $ref: '#/components/parameters/Wait' }]
      responses:
        '200':
          description: The pipeline.
          content: { application/json: { schema: { $ref: '#/components/schemas/Pipeline' } } }
        '400': { $ref: '#/components/responses/BadRequest' }
        '401': { $ref: '#/components/responses/Unauthorized' }
        '403': { $ref: '#/components/responses/Forbidden' }
        '404': { $ref: '#/components/responses/NotFound' }
        '429': { $ref: '#/components/responses/RateLimited' }
        '503': { $ref: '#/components/responses/Unavailable' }

  /pipelines/{id}/output:
    get:
      operationId: getPipelineOutput
      tags: [Pipelines]
      summary: Download the output of the last step
      parameters: [{ $ref: '#/components/parameters/Id' }]
      responses:
        '302':
          description: A redirect to a fresh download address.
          headers:
            Location: { required: true, schema: { type: string } }
        '400': { $ref: '#/components/responses/BadRequest' }
        '401': { $ref: '#/components/responses/Unauthorized' }
        '403': { $ref: '#/components/responses/Forbidden' }
        '404': { $ref: '#/components/responses/NotFound' }
        '410':
          description: '`output_expired`: the step completed, and its file has expired or was deleted.'
          content: { application/json: { schema: { $ref: '#/components/schemas/Error' } } }
        '429': { $ref: '#/components/responses/RateLimited' }
        '503': { $ref: '#/components/responses/Unavailable' }

  /pipelines/{id}/cancel:
    post:
      operationId: cancelPipeline
      x-scope: convert:write
      tags: [Pipelines]
      summary: Cancel what is left of a pipeline
      description: Needs `convert:write`. Steps that run are cancelled, and those that wait are skipped. It may be repeated.
      parameters: [{ $ref: '#/components/parameters/Id' }]
      responses:
        '200':
          description: The pipeline, finished.
          content: { application/json: { schema: { $ref: '#/components/schemas/Pipeline' } } }
        '400': { $ref: '#/components/responses/BadRequest' }
        '401': { $ref: '#/components/responses/Unauthorized' }
        '403': { $ref: '#/components/responses/Forbidden' }
        '404': { $ref: '#/components/responses/NotFound' }
        '429': { $ref: '#/components/responses/RateLimited' }
        '503': { $ref: '#/components/responses/Unavailable' }

components:
  schemas:
    PipelineRequest:
      type: object
      required: [steps]
      additionalProperties: false
      properties:
        reference: { $ref: '#/components/schemas/Reference' }
        steps: { type: array, minItems: 1, items: { $ref: '#/components/schemas/StepRequest' } }
    StepRequest:
      type: object
      description: A create request with a name, and with `inputs`. Without a `reference` it has the pipeline's.
      required: [name, inputs, target_format]
      additionalProperties: false
      properties:
        name: { type: string, minLength: 1, maxLength: 63, example: cover, description: No other step may have it. }
        inputs: { type: array, minItems: 1, items: { $ref: '#/components/schemas/StepInput' } }
        assets: { $ref: '#/components/schemas/Assets' }
        target_format: { type: string, example: pdf }
        preset: { $ref: '#/components/schemas/ConversionRequest/properties/preset' }
        preserve_metadata: { type: boolean }
        options: { $ref: '#/components/schemas/Values' }
        reference: { $ref: '#/components/schemas/Reference' }
        export: { $ref: '#/components/schemas/ConversionRequest/properties/export' }
    StepInput:
      type: object
      description: It has one of the two fields.
      additionalProperties: false
      properties:
        file: { type: string, description: 'The id of a finalized file, or of an output.' }
        step: { type: string, description: The name of an earlier step. }

    Pipeline:
      type: object
      required: [id, status, reference, created_at, completed_at, warnings, steps]
      properties:
        id: { type: string }
        status:
          type: string
          enum: [processing, completed, failed, cancelled]
          description: '`processing` until every step has ended. Then `failed` if any step failed.'
        reference: { type: string, nullable: true }
        created_at: { type: string, format: date-time }
        completed_at: { type: string, format: date-time, nullable: true, description: 'When it ended, in any way.' }
        warnings:
          type: array
          description: Those of all its steps.
          items:
            allOf:
              - { $ref: '#/components/schemas/Warning' }
              - { type: object, required: [step], properties: { step: { type: string } } }
        steps: { type: array, items: { $ref: '#/components/schemas/Step' } }
    Step:
      type: object
      required: [name, status, conversion]
      properties:
        name: { type: string }
        status:
          type: string
          enum: [waiting, skipped, queued, scanning, processing, completed, failed, cancelled]
          description: That of its conversion, once it has one.
        conversion:
          description: Null while the step waits, and if it was skipped.
          anyOf: [{ $ref: '#/components/schemas/Snapshot' }, { type: object, nullable: true, enum: [null] }]
    PipelinePage:
      type: object
      required: [data, next_cursor]
      properties:
        data: { type: array, items: { $ref: '#/components/schemas/Pipeline' } }
        next_cursor: { $ref: '#/components/schemas/NextCursor' }
    Snapshot:
      required: [pipeline_id]
      properties:
        pipeline_id: { type: string, nullable: true, description: The pipeline that it is a step of. }
