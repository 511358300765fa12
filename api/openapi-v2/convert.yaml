# The ways in: one call, import, and what create gains.
paths:
  /convert:
    post:
      operationId: convert
      x-scope: [files:write, convert:write]
      x-upload: true
      tags: [Conversions]
      summary: Convert a file in one call
      description: >-
        Needs `files:write` and `convert:write`. It stands for the five steps, and counts as one request. A client that
        hangs up cancels its conversion, unless it sent an `Idempotency-Key`. Once the conversion exists, an error names
        it in `details.conversion_id`. For several inputs of mixed types to pdf it builds a pipeline, which converts and
        merges them. `Remold-Conversion-Id` then names the last step, and the 202 is the pipeline's.
      parameters:
        - { $ref: '#/components/parameters/IdempotencyKey' }
        - name: Prefer
          in: header
          description: With `respond-async`, the answer is a 202 as soon as the input is scanned.
          schema: { type: string }
      requestBody:
        required: true
        content: { multipart/form-data: { schema: { $ref: '#/components/schemas/ConvertForm' } } }
      responses:
        '200':
          description: The output, with its own Content-Type.
          headers:
            Content-Disposition: { required: true, description: Its filename., schema: { type: string } }
            Remold-Conversion-Id: { required: true, schema: { type: string } }
            Remold-Pipeline-Id: { description: If the call built a pipeline., schema: { type: string } }
            Remold-Warnings:
              { description: 'The codes of its warnings, if any, with commas.', schema: { type: string } }
          content: { '*/*': { schema: { type: string, format: binary } } }
        '202':
          description: Accepted.
          headers:
            Location: { required: true, description: The path of its snapshot., schema: { type: string } }
          content:
            application/json:
              schema:
                oneOf: [{ $ref: '#/components/schemas/Conversion' }, { $ref: '#/components/schemas/Pipeline' }]
        '400': { $ref: '#/components/responses/BadRequest' }
        '401': { $ref: '#/components/responses/Unauthorized' }
        '403': { $ref: '#/components/responses/Forbidden' }
        '404': { $ref: '#/components/responses/NotFound' }
        '408':
          description: '`upload_stalled`: the body stopped, or only dripped.'
          content: { application/json: { schema: { $ref: '#/components/schemas/Error' } } }
        '409':
          description: '`idempotency_conflict`, or `cancelled`: another call cancelled the conversion.'
          content: { application/json: { schema: { $ref: '#/components/schemas/Error' } } }
        '410':
          description: '`output_expired`: the output of a repeated call is gone.'
          content: { application/json: { schema: { $ref: '#/components/schemas/Error' } } }
        '413': { $ref: '#/components/responses/TooLarge' }
        '422':
          description: '`malware_detected`, `unscannable`, `import_failed`, or an `error_code` that blames the file or an option.'
          content: { application/json: { schema: { $ref: '#/components/schemas/Error' } } }
        '429': { $ref: '#/components/responses/RateLimited' }
        '500':
          description: '`timeout`, `out_of_memory` or `internal_error`.'
          content: { application/json: { schema: { $ref: '#/components/schemas/Error' } } }
        '503': { $ref: '#/components/responses/Unavailable' }
        '504':
          description: '`still_running`: the conversion has not ended after five minutes, and goes on.'
          content: { application/json: { schema: { $ref: '#/components/schemas/Error' } } }

  /files/import:
    post:
      operationId: importFile
      x-scope: files:write
      tags: [Files]
      summary: Fetch a file from an address
      description: Needs `files:write`. The file gets the same checks as at finalize. Five redirects are followed.
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: '#/components/schemas/ImportRequest' } } }
      responses:
        '201':
          description: The file, ready to convert.
          content: { application/json: { schema: { $ref: '#/components/schemas/File' } } }
        '400': { $ref: '#/components/responses/BadRequest' }
        '401': { $ref: '#/components/responses/Unauthorized' }
        '403': { $ref: '#/components/responses/Forbidden' }
        '404': { $ref: '#/components/responses/NotFound' }
        '413': { $ref: '#/components/responses/TooLarge' }
        '422':
          description: '`import_failed`, which names the status or the cause, `malware_detected` or `unscannable`.'
          content: { application/json: { schema: { $ref: '#/components/schemas/Error' } } }
        '429': { $ref: '#/components/responses/RateLimited' }
        '503': { $ref: '#/components/responses/Unavailable' }

components:
  schemas:
    ErrorCode:
      enum:
        - upload_stalled
        - import_failed
        - still_running
        - cancelled
        - invalid_input
        - password_required
        - invalid_option
        - limit_exceeded
        - input_changed
        - input_deleted
        - timeout
        - out_of_memory
        - converter_unavailable
    Address: { type: string, maxLength: 16384, description: 'An http or https address. It is never echoed or logged.' }
    Headers:
      type: object
      description: Sent with the call. They are never echoed or logged.
      maxProperties: 50
      additionalProperties: { type: string, maxLength: 16384 }

    ConvertForm:
      type: object
      description: >-
        Send `file` or `url`, with the fields in any order. Repeat either for several inputs. Any other field is an
        option, by its key.
      required: [to]
      properties:
        file: { type: string, format: binary, description: The input. Its filename and Content-Type help detection. }
        to: { type: string, example: webp, description: The target format. }
        url: { type: string, example: '', description: An input to import. }
        url_headers: { type: string, example: '', description: The headers of every import as a JSON object. }
        asset:
          type: string
          format: binary
          description: A file that an HTML or Markdown input links to. Its filename is its relative path. Repeat it for more.
        preset: { type: string, example: '', description: "Without it, the pair's first." }
        preserve_metadata: { type: boolean, default: false }
        reference: { type: string, example: '', maxLength: 255 }
        export_url: { type: string, example: '', description: The output is also sent there by PUT. }
        export_headers: { type: string, example: '', description: The headers of the export as a JSON object. }
        keep:
          type: boolean
          default: true
          description: With `false`, the inputs and the outputs are deleted once the answer is sent.
    ImportRequest:
      type: object
      description: "`filename` defaults to the one in the server's Content-Disposition, else to the end of the path."
      required: [url]
      additionalProperties: false
      properties:
        url: { $ref: '#/components/schemas/Address' }
        filename: { $ref: '#/components/schemas/Filename' }
        headers: { $ref: '#/components/schemas/Headers' }

    ConversionRequest:
      required!: [input_file_id, target_format]
      properties:
        preset:
          description: Without it, the pair's first. `params` must be the preset's own; changes go in `options`.
          properties:
            params: { $ref: '#/components/schemas/Values' }
        reference: { $ref: '#/components/schemas/Reference' }
        export:
          type: object
          description: The output is also sent there by PUT, as a presigned S3, GCS or Azure address wants it.
          required: [url]
          additionalProperties: false
          properties:
            url: { $ref: '#/components/schemas/Address' }
            headers: { $ref: '#/components/schemas/Headers' }
    Conversion:
      properties:
        reference: { $ref: '#/components/schemas/Reference' }
    BulkRequest:
      properties:
        share_jobs:
          type: boolean
          description: Lets the items follow one another in a Job, which is several times quicker for small files.
