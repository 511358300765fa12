openapi: 3.0.3
info:
  title: Remold
  version: 1.0.0-beta
  license: { name: MIT }
  description: |
    Converts images, audio, video, documents and archives in five steps: presign an upload, PUT the bytes to the
    address, finalize, create a conversion, then poll it and download the output.

    Every response carries `X-Request-Id`. `/v1` only ever gains fields, routes and formats.
servers:
  - url: /v1
security:
  - bearer: []
  - apiKey: []
tags:
  - name: Formats
  - name: Files
  - name: Conversions

paths:
  /formats:
    get:
      operationId: listFormats
      tags: [Formats]
      summary: List every source, target, preset and option of the caller's tier
      responses:
        '200':
          description: The format matrix.
          content: { application/json: { schema: { $ref: '#/components/schemas/FormatMatrix' } } }
        '401': { $ref: '#/components/responses/Unauthorized' }
        '403': { $ref: '#/components/responses/Forbidden' }
        '429': { $ref: '#/components/responses/RateLimited' }
        '503': { $ref: '#/components/responses/Unavailable' }

  /files/presign-upload:
    post:
      operationId: presignUpload
      x-scope: files:write
      tags: [Files]
      summary: Reserve a file and get its upload address
      description: Needs `files:write`. PUT exactly `size` bytes to `upload_url`, with `mime` as the Content-Type.
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: '#/components/schemas/PresignRequest' } } }
      responses:
        '200':
          description: The reservation.
          content: { application/json: { schema: { $ref: '#/components/schemas/Reservation' } } }
        '400': { $ref: '#/components/responses/BadRequest' }
        '401': { $ref: '#/components/responses/Unauthorized' }
        '403': { $ref: '#/components/responses/Forbidden' }
        '413': { $ref: '#/components/responses/TooLarge' }
        '429': { $ref: '#/components/responses/RateLimited' }
        '503': { $ref: '#/components/responses/Unavailable' }

  /files/{id}/finalize:
    post:
      operationId: finalizeFile
      x-scope: files:write
      tags: [Files]
      summary: Check the type of an upload and scan it
      description: Needs `files:write`. It may be repeated, and then gives the same record.
      parameters: [{ $ref: '#/components/parameters/Id' }]
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: '#/components/schemas/FinalizeRequest' } } }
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
          description: '`mime_mismatch`, `malware_detected` or `unscannable`. The object is deleted.'
          content: { application/json: { schema: { $ref: '#/components/schemas/Error' } } }
        '429': { $ref: '#/components/responses/RateLimited' }
        '503': { $ref: '#/components/responses/Unavailable' }

  /files/{id}:
    delete:
      operationId: deleteFile
      x-scope: files:delete
      tags: [Files]
      summary: Delete an input or an output
      description: Needs `files:delete`. Conversions that have not fetched the file yet fail with `input_deleted`.
      parameters: [{ $ref: '#/components/parameters/Id' }]
      responses:
        '204': { description: Deleted. }
        '400': { $ref: '#/components/responses/BadRequest' }
        '401': { $ref: '#/components/responses/Unauthorized' }
        '403': { $ref: '#/components/responses/Forbidden' }
        '404': { $ref: '#/components/responses/NotFound' }
        '429': { $ref: '#/components/responses/RateLimited' }
        '503': { $ref: '#/components/responses/Unavailable' }

  /conversions:
    post:
      operationId: createConversion
      x-scope: convert:write
      tags: [Conversions]
      summary: Ask for a conversion
      description: Needs `convert:write`. Once accepted, a conversion reaches exactly one terminal status.
      parameters: [{ $ref: '#/components/parameters/IdempotencyKey' }]
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: '#/components/schemas/ConversionRequest' } } }
      responses:
        '202':
          description: Accepted.
          content: { application/json: { schema: { $ref: '#/components/schemas/Conversion' } } }
        '400': { $ref: '#/components/responses/BadRequest' }
        '401': { $ref: '#/components/responses/Unauthorized' }
        '403': { $ref: '#/components/responses/Forbidden' }
        '404': { $ref: '#/components/responses/NotFound' }
        '409': { $ref: '#/components/responses/Conflict' }
        '413': { $ref: '#/components/responses/TooLarge' }
        '429': { $ref: '#/components/responses/RateLimited' }
        '503': { $ref: '#/components/responses/Unavailable' }

  /conversions/bulk:
    post:
      operationId: createBulk
      x-scope: convert:write
      tags: [Conversions]
      summary: Ask for several conversions, all or nothing
      description: >-
        Needs `convert:write`. Pro may send 20 items and Max 100. One invalid item rejects the request, with
        `details.index`. A bulk is admitted while one token of the conversion rate is left, and is charged in full.
      parameters: [{ $ref: '#/components/parameters/IdempotencyKey' }]
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: '#/components/schemas/BulkRequest' } } }
      responses:
        '202':
          description: Accepted. Poll each conversion on its own.
          content: { application/json: { schema: { $ref: '#/components/schemas/Bulk' } } }
        '400': { $ref: '#/components/responses/BadRequest' }
        '401': { $ref: '#/components/responses/Unauthorized' }
        '403': { $ref: '#/components/responses/Forbidden' }
        '404': { $ref: '#/components/responses/NotFound' }
        '409': { $ref: '#/components/responses/Conflict' }
        '413': { $ref: '#/components/responses/TooLarge' }
        '429': { $ref: '#/components/responses/RateLimited' }
        '503': { $ref: '#/components/responses/Unavailable' }

  /conversions/{id}:
    get:
      operationId: getConversion
      tags: [Conversions]
      summary: Read the status of a conversion
      parameters:
        - $ref: '#/components/parameters/Id'
        - name: wait
          in: query
          description: Answers at the terminal status, or after this many seconds.
          schema: { type: number, minimum: 0, maximum: 60 }
      responses:
        '200':
          description: The status snapshot.
          content: { application/json: { schema: { $ref: '#/components/schemas/Snapshot' } } }
        '400': { $ref: '#/components/responses/BadRequest' }
        '401': { $ref: '#/components/responses/Unauthorized' }
        '403': { $ref: '#/components/responses/Forbidden' }
        '404': { $ref: '#/components/responses/NotFound' }
        '429': { $ref: '#/components/responses/RateLimited' }
        '503': { $ref: '#/components/responses/Unavailable' }

  /conversions/{id}/output:
    get:
      operationId: getOutput
      tags: [Conversions]
      summary: Download the output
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
          description: '`output_expired`: the conversion completed, and its file has expired or was deleted.'
          content: { application/json: { schema: { $ref: '#/components/schemas/Error' } } }
        '429': { $ref: '#/components/responses/RateLimited' }
        '503': { $ref: '#/components/responses/Unavailable' }

  /conversions/{id}/cancel:
    post:
      operationId: cancelConversion
      x-scope: convert:write
      tags: [Conversions]
      summary: Cancel a conversion
      description: Needs `convert:write`. It may be repeated. After `completed` or `failed` it is `not_cancellable`.
      parameters: [{ $ref: '#/components/parameters/Id' }]
      responses:
        '200':
          description: The snapshot, with status `cancelled`.
          content: { application/json: { schema: { $ref: '#/components/schemas/Snapshot' } } }
        '400': { $ref: '#/components/responses/BadRequest' }
        '401': { $ref: '#/components/responses/Unauthorized' }
        '403': { $ref: '#/components/responses/Forbidden' }
        '404': { $ref: '#/components/responses/NotFound' }
        '429': { $ref: '#/components/responses/RateLimited' }
        '503': { $ref: '#/components/responses/Unavailable' }

components:
  securitySchemes:
    bearer: { type: http, scheme: bearer, description: An API key. It wins if both headers come. }
    apiKey: { type: apiKey, in: header, name: X-API-Key }

  parameters:
    Id: { name: id, in: path, required: true, schema: { type: string } }
    IdempotencyKey:
      name: Idempotency-Key
      in: header
      description: For 24 hours, a repeat with the same key and body gives the first answer and creates nothing.
      schema: { type: string, minLength: 1, maxLength: 255 }

  responses:
    BadRequest:
      description: The request is wrong. The message names the field and what is allowed.
      content: { application/json: { schema: { $ref: '#/components/schemas/Error' } } }
    Unauthorized:
      description: '`unauthorized`: the key is missing, unknown or revoked.'
      headers:
        WWW-Authenticate: { required: true, schema: { type: string } }
      content: { application/json: { schema: { $ref: '#/components/schemas/Error' } } }
    Forbidden:
      description: '`forbidden` or `pro_option`: the key lacks a scope, or the account a tier.'
      content: { application/json: { schema: { $ref: '#/components/schemas/Error' } } }
    NotFound:
      description: "`not_found`: unknown, expired, deleted, not finalized or another account's."
      content: { application/json: { schema: { $ref: '#/components/schemas/Error' } } }
    Conflict:
      description: '`idempotency_conflict`: this Idempotency-Key came with another body before.'
      content: { application/json: { schema: { $ref: '#/components/schemas/Error' } } }
    TooLarge:
      description: '`file_too_large` for the tier, or `request_too_large` for a body over 1 MB.'
      content: { application/json: { schema: { $ref: '#/components/schemas/Error' } } }
    RateLimited:
      description: >-
        `rate_limited`, `conversion_rate_limited` or `daily_limit_reached`, or `queue_full` when too many of the
        account's conversions are unfinished. The headers are of that limit.
      headers:
        Retry-After: { required: true, description: Seconds to wait., schema: { type: integer } }
        X-RateLimit-Limit: { required: true, schema: { type: integer } }
        X-RateLimit-Remaining: { required: true, schema: { type: integer } }
        X-RateLimit-Reset: { required: true, description: A Unix time., schema: { type: integer } }
      content: { application/json: { schema: { $ref: '#/components/schemas/Error' } } }
    Unavailable:
      description: >-
        `unavailable`: the database, the object store or the scanner is away. With `details.busy`, the scanner is there
        but had no slot for this file. Repeat the call.
      headers:
        Retry-After: { required: true, description: Seconds to wait., schema: { type: integer } }
      content: { application/json: { schema: { $ref: '#/components/schemas/Error' } } }

  schemas:
    Error:
      type: object
      required: [error]
      properties:
        error:
          type: object
          required: [code, message]
          properties:
            code: { $ref: '#/components/schemas/ErrorCode' }
            message: { type: string }
            details: { type: object, additionalProperties: true }
    ErrorCode:
      type: string
      enum:
        - invalid_request
        - unsupported_pair
        - unknown_preset
        - unknown_option
        - not_applicable
        - invalid_value
        - bulk_too_large
        - upload_missing
        - not_ready
        - not_cancellable
        - unauthorized
        - forbidden
        - pro_option
        - not_found
        - method_not_allowed
        - idempotency_conflict
        - output_expired
        - file_too_large
        - request_too_large
        - mime_mismatch
        - malware_detected
        - unscannable
        - rate_limited
        - conversion_rate_limited
        - daily_limit_reached
        - queue_full
        - internal_error
        - unavailable

    WorkerType:
      type: string
      description: image, audio, video, document or archive, or the name of a class that the operator added.
    Value:
      anyOf: [{ type: string }, { type: number }, { type: boolean }]
    Values:
      type: object
      additionalProperties: { $ref: '#/components/schemas/Value' }
    Filename: { type: string, minLength: 1, maxLength: 255, example: photo.png }
    MimeType:
      type: string
      description: A MIME type, such as image/png.
      maxLength: 255
      pattern: '^[A-Za-z0-9][!-.0-~]*/[!-~]([ -~]*[!-~])?$'
      example: image/png

    FormatMatrix:
      type: object
      required: [formats]
      properties:
        formats:
          type: object
          description: By the MIME type of the source, then by target format.
          additionalProperties:
            type: object
            additionalProperties: { $ref: '#/components/schemas/Target' }
    Target:
      type: object
      required: [worker, freeAllowed, presets, options]
      properties:
        worker: { $ref: '#/components/schemas/WorkerType' }
        freeAllowed: { type: boolean }
        presets: { type: array, items: { $ref: '#/components/schemas/Preset' } }
        options: { type: array, items: { $ref: '#/components/schemas/Option' } }
        addedFormats:
          type: array
          description: In a pair that the operator added, its source and target if they are no built-in formats.
          items: { $ref: '#/components/schemas/AddedFormat' }
    AddedFormat:
      type: object
      required: [name, mime, extensions]
      properties:
        name: { type: string }
        mime: { type: string }
        extensions: { type: array, items: { type: string } }
        text: { type: boolean, description: 'It is text, known by its declared type or its extension.' }
        magic:
          type: object
          description: It is binary, and known by these bytes, in hexadecimal, at this offset.
          required: [bytes, offset]
          properties:
            bytes: { type: string }
            offset: { type: integer }
    Preset:
      type: object
      required: [id, label, params]
      properties:
        id: { type: string }
        label: { type: string }
        params: { $ref: '#/components/schemas/Values' }
    Option:
      type: object
      required: [key, label, type, group, help]
      properties:
        key: { type: string }
        label: { type: string }
        type: { type: string, enum: [integer, number, enum, boolean, string] }
        values: { type: array, items: { type: string } }
        min: { type: number }
        max: { type: number }
        step: { type: number }
        default: { $ref: '#/components/schemas/Value' }
        proOnly: { type: boolean }
        secret: { type: boolean, description: It is never echoed or logged. }
        presets: { type: array, items: { type: string }, description: 'The presets that take it, if not all do.' }
        group: { type: string }
        help: { type: string }

    PresignRequest:
      type: object
      required: [filename, size, mime]
      example: { filename: photo.png, size: 48213, mime: image/png }
      properties:
        filename: { $ref: '#/components/schemas/Filename' }
        size: { type: integer, minimum: 1, description: In bytes. An empty file is refused. }
        mime: { $ref: '#/components/schemas/MimeType' }
    Reservation:
      type: object
      required: [file_id, bucket, storage_key, upload_url, expires_in]
      properties:
        file_id: { type: string }
        bucket: { type: string }
        storage_key: { type: string, description: Send it back at finalize. }
        upload_url: { type: string }
        expires_in: { type: integer, description: 'The life of upload_url, in seconds.' }
    FinalizeRequest:
      type: object
      description: '`original_name` defaults to the presigned filename. `application/octet-stream` means "detect it".'
      required: [storage_key, declared_mime]
      example: { storage_key: STORAGE_KEY, declared_mime: image/png }
      properties:
        storage_key: { type: string }
        original_name: { $ref: '#/components/schemas/Filename' }
        declared_mime: { $ref: '#/components/schemas/MimeType' }
    File:
      type: object
      required: [id, original_name, mime_type, size_bytes, expires_at, created_at]
      properties:
        id: { type: string }
        original_name: { type: string }
        mime_type: { type: string, description: The spelling that keys the format matrix. }
        size_bytes: { type: integer }
        expires_at: { type: string, format: date-time }
        created_at: { type: string, format: date-time }

    ConversionRequest:
      type: object
      required: [input_file_id, target_format, preset]
      example: { input_file_id: FILE_ID, target_format: webp, preset: { id: web } }
      # A misspelt field would otherwise give a file that lacks what was asked for, such as its password.
      additionalProperties: false
      properties:
        input_file_id: { type: string, description: 'A finalized file, or the output of a conversion.' }
        target_format: { type: string, example: webp }
        preset:
          type: object
          required: [id]
          properties:
            id: { type: string, example: web }
        preserve_metadata: { type: boolean, description: 'Keeps location, camera, author and tags. Pro and Max only.' }
        options: { $ref: '#/components/schemas/Values' }
    Conversion:
      type: object
      required: [id, status, worker_type, target_format, preset, options]
      properties:
        id: { type: string }
        status: { type: string, enum: [queued] }
        worker_type: { $ref: '#/components/schemas/WorkerType' }
        target_format: { type: string }
        preset:
          type: object
          required: [id, params]
          properties:
            id: { type: string }
            params: { $ref: '#/components/schemas/Values' }
        options: { $ref: '#/components/schemas/Values' }
    BulkRequest:
      type: object
      required: [items]
      additionalProperties: false
      properties:
        items: { type: array, minItems: 1, items: { $ref: '#/components/schemas/ConversionRequest' } }
    Bulk:
      type: object
      required: [bulk_id, total, items]
      properties:
        bulk_id: { type: string }
        total: { type: integer }
        items:
          type: array
          items:
            type: object
            required: [conversion_id, input_file_id, target_format]
            properties:
              conversion_id: { type: string }
              input_file_id: { type: string }
              target_format: { type: string }

    Snapshot:
      type: object
      required:
        - id
        - status
        - progress_pct
        - worker_type
        - source_format
        - target_format
        - attempt_count
        - error_code
        - error_message
        - queued_at
        - started_at
        - completed_at
        - duration_ms
        - warnings
        - input_facts
        - output
      properties:
        id: { type: string }
        status: { type: string, enum: [queued, scanning, processing, completed, failed, cancelled] }
        progress_pct: { type: integer, minimum: 0, maximum: 100 }
        worker_type: { $ref: '#/components/schemas/WorkerType' }
        source_format: { type: string, description: The MIME type of the input. }
        target_format: { type: string }
        attempt_count: { type: integer }
        error_code:
          type: string
          nullable: true
          enum:
            - invalid_input
            - password_required
            - invalid_option
            - limit_exceeded
            - input_changed
            - input_deleted
            - timeout
            - out_of_memory
            - converter_unavailable
            - internal_error
            - null
        error_message: { type: string, nullable: true }
        queued_at: { type: string, format: date-time }
        started_at: { type: string, format: date-time, nullable: true, description: The start of the first attempt. }
        completed_at: { type: string, format: date-time, nullable: true }
        duration_ms: { type: integer, nullable: true, description: From started_at to the terminal status. }
        warnings:
          type: array
          description: What a completed output lacks, or what had to be guessed. A file that came through whole has none.
          items: { $ref: '#/components/schemas/Warning' }
        input_facts: { $ref: '#/components/schemas/Facts' }
        output:
          type: object
          nullable: true
          description: Null until the conversion completes, and again once the file is gone.
          required: [file_id, download_url, expires_in, filename, mime_type, size_bytes, sha256, facts]
          properties:
            file_id: { type: string }
            download_url: { type: string, description: Signed anew for every call. }
            expires_in: { type: integer, description: 'The life of download_url, in seconds.' }
            filename: { type: string, description: 'The name of the input, with the extension of the target.' }
            mime_type: { type: string }
            size_bytes: { type: integer }
            sha256: { type: string, description: In hexadecimal. }
            facts: { $ref: '#/components/schemas/Facts' }
    Warning:
      type: object
      required: [code, message]
      properties:
        code:
          type: string
          description: >-
            One of content_omitted, appearance_changed, font_substituted, links_not_fetched, pages_without_text,
            encoding_guessed, type_differs and value_not_calculated. More may be added.
        message: { type: string, description: A sentence for the owner of the file. }
    Facts:
      type: object
      nullable: true
      description: >-
        What the worker knows of a file, with only the keys that apply to it. Null until the conversion completes.
      properties:
        pages: { type: integer, description: Pages or slides. }
        width: { type: integer, description: 'In pixels, as a viewer shows it.' }
        height: { type: integer, description: 'In pixels, as a viewer shows it.' }
        frames: { type: integer }
        duration_seconds: { type: number }
        sheets: { type: array, items: { type: string }, description: The names of the first 256 sheets. }
        entries: { type: integer, description: The entries of an archive. }
