// Written by `make generate`. Do not edit.
export interface paths {
  '/formats': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** List every source, target, preset and option of the caller's tier */
    get: operations['listFormats'];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/files/presign-upload': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * Reserve a file and get its upload address
     * @description Needs `files:write`. PUT exactly `size` bytes to `upload_url`, with `mime` as the Content-Type.
     */
    post: operations['presignUpload'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/files/{id}/finalize': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * Check the type of an upload and scan it
     * @description Needs `files:write`. It may be repeated, and then gives the same record.
     */
    post: operations['finalizeFile'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/files/{id}': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** Read the record of an input or an output */
    get: operations['getFile'];
    put?: never;
    post?: never;
    /**
     * Delete an input or an output
     * @description Needs `files:delete`. Conversions that have not fetched the file yet fail with `input_deleted`.
     */
    delete: operations['deleteFile'];
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/conversions': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /**
     * List conversions, newest first
     * @description Needs `history:read`. A time is like `2027-01-31T12:00:00Z`, and a date means its start in UTC.
     */
    get: operations['listConversions'];
    put?: never;
    /**
     * Ask for a conversion
     * @description Needs `convert:write`. Once accepted, a conversion reaches exactly one terminal status.
     */
    post: operations['createConversion'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/conversions/bulk': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * Ask for several conversions, all or nothing
     * @description Needs `convert:write`. Pro may send 20 items and Max 100. One invalid item rejects the request, with `details.index`. A bulk is admitted while one token of the conversion rate is left, and is charged in full.
     */
    post: operations['createBulk'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/conversions/{id}': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** Read the status of a conversion */
    get: operations['getConversion'];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/conversions/{id}/output': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** Download the output */
    get: operations['getOutput'];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/conversions/{id}/cancel': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * Cancel a conversion
     * @description Needs `convert:write`. It may be repeated. After `completed` or `failed` it is `not_cancellable`.
     */
    post: operations['cancelConversion'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/convert': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * Convert a file in one call
     * @description Needs `files:write` and `convert:write`. It stands for the five steps, and counts as one request. A client that hangs up cancels its conversion, unless it sent an `Idempotency-Key`. Once the conversion exists, an error names it in `details.conversion_id`. For several inputs of mixed types to pdf it builds a pipeline, which converts and merges them. `Remold-Conversion-Id` then names the last step, and the 202 is the pipeline's.
     */
    post: operations['convert'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/files/import': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * Fetch a file from an address
     * @description Needs `files:write`. The file gets the same checks as at finalize. Five redirects are followed.
     */
    post: operations['importFile'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/pipelines': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /**
     * List pipelines, newest first
     * @description Needs `history:read`.
     */
    get: operations['listPipelines'];
    put?: never;
    /**
     * Create conversions whose outputs are the inputs of later ones
     * @description Needs `convert:write`. Every step is checked first, and a refusal names its step in `details.step`. There may be one step more than the tier's `bulk_max`, and each is charged as a conversion.
     */
    post: operations['createPipeline'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/pipelines/{id}': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** Read the status of a pipeline and its steps */
    get: operations['getPipeline'];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/pipelines/{id}/output': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** Download the output of the last step */
    get: operations['getPipelineOutput'];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/pipelines/{id}/cancel': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * Cancel what is left of a pipeline
     * @description Needs `convert:write`. Steps that run are cancelled, and those that wait are skipped. It may be repeated.
     */
    post: operations['cancelPipeline'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/files': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /**
     * List the inputs and outputs that can be used, newest first
     * @description Needs `history:read`.
     */
    get: operations['listFiles'];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/bulks/{id}': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /** Read the status of a bulk */
    get: operations['getBulk'];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/bulks/{id}/cancel': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * Cancel what is unfinished of a bulk
     * @description Needs `convert:write`. It may be repeated.
     */
    post: operations['cancelBulk'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/usage': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /**
     * Read the account's limits, and what it converted each day
     * @description Needs `history:read`. It covers 30 days by default and 366 at most. It counts conversions while their records are kept, which is 30 days by default.
     */
    get: operations['getUsage'];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/webhooks': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /**
     * List the webhooks
     * @description Needs `webhooks:write`.
     */
    get: operations['listWebhooks'];
    put?: never;
    /**
     * Add a webhook
     * @description Needs `webhooks:write`. An account has at most 10.
     */
    post: operations['createWebhook'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/webhooks/{id}': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    post?: never;
    /**
     * Remove a webhook and its deliveries
     * @description Needs `webhooks:write`.
     */
    delete: operations['deleteWebhook'];
    options?: never;
    head?: never;
    /**
     * Change a webhook
     * @description Needs `webhooks:write`. What is left out stays as it is.
     */
    patch: operations['updateWebhook'];
    trace?: never;
  };
  '/webhooks/{id}/test': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * Send a `webhook.test` event now
     * @description Needs `webhooks:write`. It is sent even if the webhook is turned off.
     */
    post: operations['testWebhook'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/webhooks/{id}/rotate-secret': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * Make a new secret
     * @description Needs `webhooks:write`. The one before it signs too, for 24 hours.
     */
    post: operations['rotateWebhookSecret'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/webhooks/{id}/deliveries': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    /**
     * List a webhook's deliveries
     * @description Needs `webhooks:write`.
     */
    get: operations['listDeliveries'];
    put?: never;
    post?: never;
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
  '/webhooks/{id}/deliveries/{delivery}/retry': {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    get?: never;
    put?: never;
    /**
     * Send an event again now
     * @description Needs `webhooks:write`. It is sent even if the webhook is turned off.
     */
    post: operations['retryDelivery'];
    delete?: never;
    options?: never;
    head?: never;
    patch?: never;
    trace?: never;
  };
}
export type webhooks = Record<string, never>;
export interface components {
  schemas: {
    Error: {
      error: {
        code: components['schemas']['ErrorCode'];
        message: string;
        details?: {
          [key: string]: unknown;
        };
      };
    };
    /** @enum {string} */
    ErrorCode:
      | 'invalid_request'
      | 'unsupported_pair'
      | 'unknown_preset'
      | 'unknown_option'
      | 'not_applicable'
      | 'invalid_value'
      | 'bulk_too_large'
      | 'upload_missing'
      | 'not_ready'
      | 'not_cancellable'
      | 'unauthorized'
      | 'forbidden'
      | 'pro_option'
      | 'not_found'
      | 'method_not_allowed'
      | 'idempotency_conflict'
      | 'output_expired'
      | 'file_too_large'
      | 'request_too_large'
      | 'mime_mismatch'
      | 'malware_detected'
      | 'unscannable'
      | 'rate_limited'
      | 'conversion_rate_limited'
      | 'daily_limit_reached'
      | 'queue_full'
      | 'internal_error'
      | 'unavailable'
      | 'address_refused'
      | 'upload_stalled'
      | 'import_failed'
      | 'still_running'
      | 'cancelled'
      | 'invalid_input'
      | 'password_required'
      | 'invalid_option'
      | 'limit_exceeded'
      | 'input_changed'
      | 'input_deleted'
      | 'timeout'
      | 'out_of_memory'
      | 'converter_unavailable';
    /** @description image, audio, video, document or archive, or the name of a class that the operator added. */
    WorkerType: string;
    Value: string | number | boolean;
    Values: {
      [key: string]: components['schemas']['Value'];
    };
    /** @example photo.png */
    Filename: string;
    /**
     * @description A MIME type, such as image/png.
     * @example image/png
     */
    MimeType: string;
    FormatMatrix: {
      /** @description By the MIME type of the source, then by target format. */
      formats: {
        [key: string]: {
          [key: string]: components['schemas']['Target'];
        };
      };
    };
    Target: {
      worker: components['schemas']['WorkerType'];
      freeAllowed: boolean;
      presets: components['schemas']['Preset'][];
      options: components['schemas']['Option'][];
      /** @description In a pair that the operator added, its source and target if they are no built-in formats. */
      addedFormats?: components['schemas']['AddedFormat'][];
    };
    AddedFormat: {
      name: string;
      mime: string;
      extensions: string[];
      /** @description It is text, known by its declared type or its extension. */
      text?: boolean;
      /** @description It is binary, and known by these bytes, in hexadecimal, at this offset. */
      magic?: {
        bytes: string;
        offset: number;
      };
    };
    Preset: {
      id: string;
      label: string;
      params: components['schemas']['Values'];
    };
    Option: {
      key: string;
      label: string;
      /** @enum {string} */
      type: 'integer' | 'number' | 'enum' | 'boolean' | 'string';
      values?: string[];
      min?: number;
      max?: number;
      step?: number;
      default?: components['schemas']['Value'];
      proOnly?: boolean;
      /** @description It is never echoed or logged. */
      secret?: boolean;
      /** @description The presets that take it, if not all do. */
      presets?: string[];
      group: string;
      help: string;
    };
    /**
     * @example {
     *       "filename": "photo.png",
     *       "size": 48213,
     *       "mime": "image/png"
     *     }
     */
    PresignRequest: {
      filename: components['schemas']['Filename'];
      /** @description In bytes. An empty file is refused. */
      size: number;
      mime: components['schemas']['MimeType'];
    };
    Reservation: {
      file_id: string;
      bucket: string;
      /** @description Send it back at finalize. */
      storage_key: string;
      upload_url: string;
      /** @description The life of upload_url, in seconds. */
      expires_in: number;
    };
    /**
     * @description `original_name` defaults to the presigned filename. `application/octet-stream` means "detect it".
     * @example {
     *       "storage_key": "STORAGE_KEY",
     *       "declared_mime": "image/png"
     *     }
     */
    FinalizeRequest: {
      storage_key: string;
      original_name?: components['schemas']['Filename'];
      declared_mime: components['schemas']['MimeType'];
    };
    File: {
      id: string;
      original_name: string;
      /** @description The spelling that keys the format matrix. */
      mime_type: string;
      size_bytes: number;
      /** Format: date-time */
      expires_at: string;
      /** Format: date-time */
      created_at: string;
      /** @description In hexadecimal. */
      sha256: string;
      /** @description The conversion that it is the output of. */
      conversion_id: string | null;
    };
    /**
     * @description Send either `input_file_id` or `input_file_ids`.
     * @example {
     *       "input_file_id": "FILE_ID",
     *       "target_format": "webp",
     *       "preset": {
     *         "id": "web"
     *       }
     *     }
     */
    ConversionRequest: {
      /** @description A finalized file, or the output of a conversion. */
      input_file_id?: string;
      /** @example webp */
      target_format: string;
      /** @description Without it, the pair's first. `params` must be the preset's own; changes go in `options`. */
      preset?: {
        /** @example web */
        id: string;
        params?: components['schemas']['Values'];
      };
      /** @description Keeps location, camera, author and tags. Pro and Max only. */
      preserve_metadata?: boolean;
      options?: components['schemas']['Values'];
      reference?: components['schemas']['Reference'];
      /** @description The output is also sent there by PUT, as a presigned S3, GCS or Azure address wants it. */
      export?: {
        url: components['schemas']['Address'];
        headers?: components['schemas']['Headers'];
      };
      input_file_ids?: components['schemas']['InputFileIds'];
      assets?: components['schemas']['Assets'];
    };
    Conversion: {
      id: string;
      /** @enum {string} */
      status: 'queued';
      worker_type: components['schemas']['WorkerType'];
      target_format: string;
      preset: {
        id: string;
        params: components['schemas']['Values'];
      };
      options: components['schemas']['Values'];
      reference?: components['schemas']['Reference'];
    };
    BulkRequest: {
      items: components['schemas']['ConversionRequest'][];
      /** @description Lets the items follow one another in a Job, which is several times quicker for small files. */
      share_jobs?: boolean;
    };
    Bulk: {
      bulk_id: string;
      total: number;
      items: {
        conversion_id: string;
        /** @description The input, or the first of several. */
        input_file_id: string;
        target_format: string;
        input_file_ids?: components['schemas']['InputFileIds'];
      }[];
    };
    Snapshot: {
      id: string;
      /** @enum {string} */
      status: 'queued' | 'scanning' | 'processing' | 'completed' | 'failed' | 'cancelled';
      progress_pct: number;
      worker_type: components['schemas']['WorkerType'];
      /** @description The MIME type of the input. */
      source_format: string;
      target_format: string;
      attempt_count: number;
      /** @enum {string|null} */
      error_code:
        | 'invalid_input'
        | 'password_required'
        | 'invalid_option'
        | 'limit_exceeded'
        | 'input_changed'
        | 'input_deleted'
        | 'timeout'
        | 'out_of_memory'
        | 'converter_unavailable'
        | 'internal_error'
        | null;
      error_message: string | null;
      /** Format: date-time */
      queued_at: string;
      /**
       * Format: date-time
       * @description The start of the first attempt.
       */
      started_at: string | null;
      /** Format: date-time */
      completed_at: string | null;
      /** @description From started_at to the terminal status. */
      duration_ms: number | null;
      /** @description What a completed output lacks, or what had to be guessed. A file that came through whole has none. */
      warnings: components['schemas']['Warning'][];
      input_facts: components['schemas']['Facts'];
      /** @description Null until the conversion completes, and again once the file is gone. */
      output: {
        file_id: string;
        /** @description Signed anew for every call. */
        download_url: string;
        /** @description The life of download_url, in seconds. */
        expires_in: number;
        /** @description The name of the input, with the extension of the target. */
        filename: string;
        mime_type: string;
        size_bytes: number;
        /** @description In hexadecimal. */
        sha256: string;
        facts: components['schemas']['Facts'];
      } | null;
      reference: string | null;
      bulk_id: string | null;
      /** @description Null unless the conversion was created with `export`. */
      export: {
        /** @enum {string} */
        status: 'pending' | 'done' | 'failed';
        /** @description Why the last try failed. */
        error: string | null;
      } | null;
      /** @description The pipeline that it is a step of. */
      pipeline_id: string | null;
    };
    Warning: {
      /** @description One of content_omitted, appearance_changed, font_substituted, links_not_fetched, pages_without_text, encoding_guessed, type_differs and value_not_calculated. More may be added. */
      code: string;
      /** @description A sentence for the owner of the file. */
      message: string;
    };
    /** @description What the worker knows of a file, with only the keys that apply to it. Null until the conversion completes. */
    Facts: {
      /** @description Pages or slides. */
      pages?: number;
      /** @description In pixels, as a viewer shows it. */
      width?: number;
      /** @description In pixels, as a viewer shows it. */
      height?: number;
      frames?: number;
      duration_seconds?: number;
      /** @description The names of the first 256 sheets. */
      sheets?: string[];
      /** @description The entries of an archive. */
      entries?: number;
    } | null;
    /** @description Null on the last page. It is safe in an address as it is. */
    NextCursor: string | null;
    /** @description Your own text. It comes back in snapshots and events, and can be searched for. */
    Reference: string;
    BulkSnapshot: {
      id: string;
      total: number;
      /** @description Whether every item has a terminal status. */
      finished: boolean;
      /** @description How many items have each status. A status that none has is left out. */
      counts: {
        [key: string]: number;
      };
      /** @description In the order of the request. */
      items: components['schemas']['Snapshot'][];
    };
    /** @description An http or https address. It is never echoed or logged. */
    Address: string;
    /** @description Sent with the call. They are never echoed or logged. */
    Headers: {
      [key: string]: string;
    };
    /** @description Send `file` or `url`, with the fields in any order. Repeat either for several inputs. Any other field is an option, by its key. */
    ConvertForm: {
      /**
       * Format: binary
       * @description The input. Its filename and Content-Type help detection.
       */
      file?: string;
      /**
       * @description The target format.
       * @example webp
       */
      to: string;
      /**
       * @description An input to import.
       * @example
       */
      url?: string;
      /**
       * @description The headers of every import as a JSON object.
       * @example
       */
      url_headers?: string;
      /**
       * Format: binary
       * @description A file that an HTML or Markdown input links to. Its filename is its relative path. Repeat it for more.
       */
      asset?: string;
      /**
       * @description Without it, the pair's first.
       * @example
       */
      preset?: string;
      /** @default false */
      preserve_metadata?: boolean;
      /** @example  */
      reference?: string;
      /**
       * @description The output is also sent there by PUT.
       * @example
       */
      export_url?: string;
      /**
       * @description The headers of the export as a JSON object.
       * @example
       */
      export_headers?: string;
      /**
       * @description With `false`, the inputs and the outputs are deleted once the answer is sent.
       * @default true
       */
      keep?: boolean;
    };
    /**
     * @description `filename` defaults to the one in the server's Content-Disposition, else to the end of the path.
     * @example {
     *       "url": "https://example.com/photo.png"
     *     }
     */
    ImportRequest: {
      url: components['schemas']['Address'];
      filename?: components['schemas']['Filename'];
      headers?: components['schemas']['Headers'];
    };
    /**
     * @example {
     *       "steps": [
     *         {
     *           "name": "document",
     *           "inputs": [
     *             {
     *               "file": "FILE_ID"
     *             }
     *           ],
     *           "target_format": "pdf"
     *         },
     *         {
     *           "name": "preview",
     *           "inputs": [
     *             {
     *               "step": "document"
     *             }
     *           ],
     *           "target_format": "png"
     *         }
     *       ]
     *     }
     */
    PipelineRequest: {
      reference?: components['schemas']['Reference'];
      steps: components['schemas']['StepRequest'][];
    };
    /**
     * @example {
     *       "url": "https://example.com/events",
     *       "events": [
     *         "conversion.completed",
     *         "conversion.failed"
     *       ]
     *     }
     */
    WebhookRequest: {
      url: components['schemas']['WebhookUrl'];
      events?: components['schemas']['WebhookEvents'];
    };
    /**
     * @example {
     *       "enabled": false
     *     }
     */
    WebhookChange: {
      url?: components['schemas']['WebhookUrl'];
      events?: components['schemas']['WebhookEvents'];
      enabled?: boolean;
    };
    /** @description In the place of `input_file_id`: from 2 to the tier's `bulk_max` files, in order. PDFs or images become one pdf, and any files one archive. Together they may be as large as the tier allows one file to be. */
    InputFileIds: string[];
    /** @description For an HTML or Markdown input: the ids of up to 200 finalized files that it links to, by their paths from its folder, such as `css/site.css`. */
    Assets: {
      [key: string]: string;
    };
    /** @description A create request with a name, and with `inputs`. Without a `reference` it has the pipeline's. */
    StepRequest: {
      /**
       * @description No other step may have it.
       * @example cover
       */
      name: string;
      inputs: components['schemas']['StepInput'][];
      assets?: components['schemas']['Assets'];
      /** @example pdf */
      target_format: string;
      preset?: components['schemas']['ConversionRequest']['preset'];
      preserve_metadata?: boolean;
      options?: components['schemas']['Values'];
      reference?: components['schemas']['Reference'];
      export?: components['schemas']['ConversionRequest']['export'];
    };
    /** @description It has one of the two fields. */
    StepInput: {
      /** @description The id of a finalized file, or of an output. */
      file?: string;
      /** @description The name of an earlier step. */
      step?: string;
    };
    Pipeline: {
      id: string;
      /**
       * @description `processing` until every step has ended. Then `failed` if any step failed.
       * @enum {string}
       */
      status: 'processing' | 'completed' | 'failed' | 'cancelled';
      reference: string | null;
      /** Format: date-time */
      created_at: string;
      /**
       * Format: date-time
       * @description When it ended, in any way.
       */
      completed_at: string | null;
      /** @description Those of all its steps. */
      warnings: (components['schemas']['Warning'] & {
        step: string;
      })[];
      steps: components['schemas']['Step'][];
    };
    Step: {
      name: string;
      /**
       * @description That of its conversion, once it has one.
       * @enum {string}
       */
      status: 'waiting' | 'skipped' | 'queued' | 'scanning' | 'processing' | 'completed' | 'failed' | 'cancelled';
      /** @description Null while the step waits, and if it was skipped. */
      conversion: components['schemas']['Snapshot'] | (never | null);
    };
    PipelinePage: {
      data: components['schemas']['Pipeline'][];
      next_cursor: components['schemas']['NextCursor'];
    };
    FilePage: {
      data: components['schemas']['File'][];
      next_cursor: components['schemas']['NextCursor'];
    };
    SnapshotPage: {
      data: components['schemas']['Snapshot'][];
      next_cursor: components['schemas']['NextCursor'];
    };
    Usage: {
      limits: {
        /** @enum {string} */
        tier: 'free' | 'pro' | 'max';
        max_file_bytes: number;
        bulk_max: number;
        max_unfinished: number;
        /** @description Null if there is no limit. */
        conversions_per_day: number | null;
        /** @description Of the key that asks. */
        conversions_per_minute: number;
        /** @description Of the key that asks. */
        requests_per_minute: number;
      };
      /** @description Every day, oldest first. The sums are over the conversions that completed or failed on it. */
      days: {
        /** Format: date */
        date: string;
        completed: number;
        failed: number;
        input_bytes: number;
        output_bytes: number;
        duration_ms: number;
      }[];
    };
    /** @description An http or https address. */
    WebhookUrl: string;
    /** @description The events that it gets. A new webhook without any gets all. */
    WebhookEvents: (
      'conversion.completed' | 'conversion.failed' | 'conversion.cancelled' | 'bulk.finished' | 'pipeline.finished'
    )[];
    Webhook: {
      id: string;
      url: components['schemas']['WebhookUrl'];
      events: components['schemas']['WebhookEvents'];
      /** @description An answer of 410 turns it off. */
      enabled: boolean;
      /** Format: date-time */
      created_at: string;
    };
    WebhookWithSecret: components['schemas']['Webhook'] & {
      /** @description It starts with `whsec_` and is shown this once. */
      secret: string;
    };
    WebhookList: {
      data: components['schemas']['Webhook'][];
      next_cursor: components['schemas']['NextCursor'];
    };
    Delivery: {
      /** @description The `webhook-id` header of every try. */
      id: string;
      /** @description The type of the event. */
      event: string;
      /** @description The id of what the event tells of. A test names itself. */
      subject_id: string;
      /** @enum {string} */
      status: 'pending' | 'done' | 'failed';
      tries: number;
      /** @description The HTTP status of the last try. Null if none came. */
      last_status: number | null;
      last_error: string | null;
      /** Format: date-time */
      last_tried_at: string | null;
      /** Format: date-time */
      next_try_at: string | null;
      /** Format: date-time */
      created_at: string;
    };
    DeliveryList: {
      data: components['schemas']['Delivery'][];
      next_cursor: components['schemas']['NextCursor'];
    };
  };
  responses: {
    /** @description The request is wrong. The message names the field and what is allowed. */
    BadRequest: {
      headers: {
        [name: string]: unknown;
      };
      content: {
        'application/json': components['schemas']['Error'];
      };
    };
    /** @description `unauthorized`: the key is missing, unknown or revoked. */
    Unauthorized: {
      headers: {
        'WWW-Authenticate': string;
        [name: string]: unknown;
      };
      content: {
        'application/json': components['schemas']['Error'];
      };
    };
    /** @description `forbidden` or `pro_option`: the key lacks a scope, or the account a tier. */
    Forbidden: {
      headers: {
        [name: string]: unknown;
      };
      content: {
        'application/json': components['schemas']['Error'];
      };
    };
    /** @description `not_found`: unknown, expired, deleted, not finalized or another account's. */
    NotFound: {
      headers: {
        [name: string]: unknown;
      };
      content: {
        'application/json': components['schemas']['Error'];
      };
    };
    /** @description `idempotency_conflict`: this Idempotency-Key came with another body before. */
    Conflict: {
      headers: {
        [name: string]: unknown;
      };
      content: {
        'application/json': components['schemas']['Error'];
      };
    };
    /** @description `file_too_large` for the tier, or `request_too_large` for a body over 1 MB. */
    TooLarge: {
      headers: {
        [name: string]: unknown;
      };
      content: {
        'application/json': components['schemas']['Error'];
      };
    };
    /** @description `rate_limited`, `conversion_rate_limited` or `daily_limit_reached`, or `queue_full` when too many of the account's conversions are unfinished. The headers are of that limit. */
    RateLimited: {
      headers: {
        /** @description Seconds to wait. */
        'Retry-After': number;
        'X-RateLimit-Limit': number;
        'X-RateLimit-Remaining': number;
        /** @description A Unix time. */
        'X-RateLimit-Reset': number;
        [name: string]: unknown;
      };
      content: {
        'application/json': components['schemas']['Error'];
      };
    };
    /** @description `unavailable`: the database, the object store or the scanner is away. With `details.busy`, the scanner is there but had no slot for this file. Repeat the call. */
    Unavailable: {
      headers: {
        /** @description Seconds to wait. */
        'Retry-After': number;
        [name: string]: unknown;
      };
      content: {
        'application/json': components['schemas']['Error'];
      };
    };
  };
  parameters: {
    Id: string;
    /** @description For 24 hours, a repeat with the same key and body gives the first answer and creates nothing. */
    IdempotencyKey: string;
    /** @description Answers when all has finished, or after this many seconds. */
    Wait: number;
    Limit: number;
    /** @description The `next_cursor` of the page before. */
    Cursor: string;
  };
  requestBodies: never;
  headers: never;
  pathItems: never;
}
export type $defs = Record<string, never>;
export interface operations {
  listFormats: {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description The format matrix. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': components['schemas']['FormatMatrix'];
        };
      };
      401: components['responses']['Unauthorized'];
      403: components['responses']['Forbidden'];
      429: components['responses']['RateLimited'];
      503: components['responses']['Unavailable'];
    };
  };
  presignUpload: {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': components['schemas']['PresignRequest'];
      };
    };
    responses: {
      /** @description The reservation. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': components['schemas']['Reservation'];
        };
      };
      400: components['responses']['BadRequest'];
      401: components['responses']['Unauthorized'];
      403: components['responses']['Forbidden'];
      413: components['responses']['TooLarge'];
      429: components['responses']['RateLimited'];
      503: components['responses']['Unavailable'];
    };
  };
  finalizeFile: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        id: components['parameters']['Id'];
      };
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': components['schemas']['FinalizeRequest'];
      };
    };
    responses: {
      /** @description The file, ready to convert. */
      201: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': components['schemas']['File'];
        };
      };
      400: components['responses']['BadRequest'];
      401: components['responses']['Unauthorized'];
      403: components['responses']['Forbidden'];
      404: components['responses']['NotFound'];
      413: components['responses']['TooLarge'];
      /** @description `mime_mismatch`, `malware_detected` or `unscannable`. The object is deleted. */
      422: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': components['schemas']['Error'];
        };
      };
      429: components['responses']['RateLimited'];
      503: components['responses']['Unavailable'];
    };
  };
  getFile: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        id: components['parameters']['Id'];
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description The file. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': components['schemas']['File'];
        };
      };
      400: components['responses']['BadRequest'];
      401: components['responses']['Unauthorized'];
      403: components['responses']['Forbidden'];
      404: components['responses']['NotFound'];
      429: components['responses']['RateLimited'];
      503: components['responses']['Unavailable'];
    };
  };
  deleteFile: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        id: components['parameters']['Id'];
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Deleted. */
      204: {
        headers: {
          [name: string]: unknown;
        };
        content?: never;
      };
      400: components['responses']['BadRequest'];
      401: components['responses']['Unauthorized'];
      403: components['responses']['Forbidden'];
      404: components['responses']['NotFound'];
      429: components['responses']['RateLimited'];
      503: components['responses']['Unavailable'];
    };
  };
  listConversions: {
    parameters: {
      query?: {
        status?: 'queued' | 'scanning' | 'processing' | 'completed' | 'failed' | 'cancelled';
        /** @description The whole text. */
        reference?: string;
        bulk_id?: string;
        /** @description At this time or later. */
        created_after?: string;
        /** @description Before this time. */
        created_before?: string;
        limit?: components['parameters']['Limit'];
        /** @description The `next_cursor` of the page before. */
        cursor?: components['parameters']['Cursor'];
      };
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description A page. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': components['schemas']['SnapshotPage'];
        };
      };
      400: components['responses']['BadRequest'];
      401: components['responses']['Unauthorized'];
      403: components['responses']['Forbidden'];
      429: components['responses']['RateLimited'];
      503: components['responses']['Unavailable'];
    };
  };
  createConversion: {
    parameters: {
      query?: never;
      header?: {
        /** @description For 24 hours, a repeat with the same key and body gives the first answer and creates nothing. */
        'Idempotency-Key'?: components['parameters']['IdempotencyKey'];
      };
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': components['schemas']['ConversionRequest'];
      };
    };
    responses: {
      /** @description Accepted. */
      202: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': components['schemas']['Conversion'];
        };
      };
      400: components['responses']['BadRequest'];
      401: components['responses']['Unauthorized'];
      403: components['responses']['Forbidden'];
      404: components['responses']['NotFound'];
      409: components['responses']['Conflict'];
      413: components['responses']['TooLarge'];
      429: components['responses']['RateLimited'];
      503: components['responses']['Unavailable'];
    };
  };
  createBulk: {
    parameters: {
      query?: never;
      header?: {
        /** @description For 24 hours, a repeat with the same key and body gives the first answer and creates nothing. */
        'Idempotency-Key'?: components['parameters']['IdempotencyKey'];
      };
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': components['schemas']['BulkRequest'];
      };
    };
    responses: {
      /** @description Accepted. Poll each conversion on its own. */
      202: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': components['schemas']['Bulk'];
        };
      };
      400: components['responses']['BadRequest'];
      401: components['responses']['Unauthorized'];
      403: components['responses']['Forbidden'];
      404: components['responses']['NotFound'];
      409: components['responses']['Conflict'];
      413: components['responses']['TooLarge'];
      429: components['responses']['RateLimited'];
      503: components['responses']['Unavailable'];
    };
  };
  getConversion: {
    parameters: {
      query?: {
        /** @description Answers at the terminal status, or after this many seconds. */
        wait?: number;
      };
      header?: never;
      path: {
        id: components['parameters']['Id'];
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description The status snapshot. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': components['schemas']['Snapshot'];
        };
      };
      400: components['responses']['BadRequest'];
      401: components['responses']['Unauthorized'];
      403: components['responses']['Forbidden'];
      404: components['responses']['NotFound'];
      429: components['responses']['RateLimited'];
      503: components['responses']['Unavailable'];
    };
  };
  getOutput: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        id: components['parameters']['Id'];
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description A redirect to a fresh download address. */
      302: {
        headers: {
          Location: string;
          [name: string]: unknown;
        };
        content?: never;
      };
      400: components['responses']['BadRequest'];
      401: components['responses']['Unauthorized'];
      403: components['responses']['Forbidden'];
      404: components['responses']['NotFound'];
      /** @description `output_expired`: the conversion completed, and its file has expired or was deleted. */
      410: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': components['schemas']['Error'];
        };
      };
      429: components['responses']['RateLimited'];
      503: components['responses']['Unavailable'];
    };
  };
  cancelConversion: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        id: components['parameters']['Id'];
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description The snapshot, with status `cancelled`. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': components['schemas']['Snapshot'];
        };
      };
      400: components['responses']['BadRequest'];
      401: components['responses']['Unauthorized'];
      403: components['responses']['Forbidden'];
      404: components['responses']['NotFound'];
      429: components['responses']['RateLimited'];
      503: components['responses']['Unavailable'];
    };
  };
  convert: {
    parameters: {
      query?: never;
      header?: {
        /** @description For 24 hours, a repeat with the same key and body gives the first answer and creates nothing. */
        'Idempotency-Key'?: components['parameters']['IdempotencyKey'];
        /** @description With `respond-async`, the answer is a 202 as soon as the input is scanned. */
        Prefer?: string;
      };
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        'multipart/form-data': components['schemas']['ConvertForm'];
      };
    };
    responses: {
      /** @description The output, with its own Content-Type. */
      200: {
        headers: {
          /** @description Its filename. */
          'Content-Disposition': string;
          'Remold-Conversion-Id': string;
          /** @description If the call built a pipeline. */
          'Remold-Pipeline-Id'?: string;
          /** @description The codes of its warnings, if any, with commas. */
          'Remold-Warnings'?: string;
          [name: string]: unknown;
        };
        content: {
          '*/*': string;
        };
      };
      /** @description Accepted. */
      202: {
        headers: {
          /** @description The path of its snapshot. */
          Location: string;
          [name: string]: unknown;
        };
        content: {
          'application/json': components['schemas']['Conversion'] | components['schemas']['Pipeline'];
        };
      };
      400: components['responses']['BadRequest'];
      401: components['responses']['Unauthorized'];
      403: components['responses']['Forbidden'];
      404: components['responses']['NotFound'];
      /** @description `upload_stalled`: the body stopped, or only dripped. */
      408: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': components['schemas']['Error'];
        };
      };
      /** @description `idempotency_conflict`, or `cancelled`: another call cancelled the conversion. */
      409: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': components['schemas']['Error'];
        };
      };
      /** @description `output_expired`: the output of a repeated call is gone. */
      410: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': components['schemas']['Error'];
        };
      };
      413: components['responses']['TooLarge'];
      /** @description `malware_detected`, `unscannable`, `import_failed`, or an `error_code` that blames the file or an option. */
      422: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': components['schemas']['Error'];
        };
      };
      429: components['responses']['RateLimited'];
      /** @description `timeout`, `out_of_memory` or `internal_error`. */
      500: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': components['schemas']['Error'];
        };
      };
      503: components['responses']['Unavailable'];
      /** @description `still_running`: the conversion has not ended after five minutes, and goes on. */
      504: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': components['schemas']['Error'];
        };
      };
    };
  };
  importFile: {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': components['schemas']['ImportRequest'];
      };
    };
    responses: {
      /** @description The file, ready to convert. */
      201: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': components['schemas']['File'];
        };
      };
      400: components['responses']['BadRequest'];
      401: components['responses']['Unauthorized'];
      403: components['responses']['Forbidden'];
      404: components['responses']['NotFound'];
      413: components['responses']['TooLarge'];
      /** @description `import_failed`, which names the status or the cause, `malware_detected` or `unscannable`. */
      422: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': components['schemas']['Error'];
        };
      };
      429: components['responses']['RateLimited'];
      503: components['responses']['Unavailable'];
    };
  };
  listPipelines: {
    parameters: {
      query?: {
        limit?: components['parameters']['Limit'];
        /** @description The `next_cursor` of the page before. */
        cursor?: components['parameters']['Cursor'];
      };
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description A page. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': components['schemas']['PipelinePage'];
        };
      };
      400: components['responses']['BadRequest'];
      401: components['responses']['Unauthorized'];
      403: components['responses']['Forbidden'];
      429: components['responses']['RateLimited'];
      503: components['responses']['Unavailable'];
    };
  };
  createPipeline: {
    parameters: {
      query?: never;
      header?: {
        /** @description For 24 hours, a repeat with the same key and body gives the first answer and creates nothing. */
        'Idempotency-Key'?: components['parameters']['IdempotencyKey'];
      };
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': components['schemas']['PipelineRequest'];
      };
    };
    responses: {
      /** @description Accepted. */
      202: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': components['schemas']['Pipeline'];
        };
      };
      400: components['responses']['BadRequest'];
      401: components['responses']['Unauthorized'];
      403: components['responses']['Forbidden'];
      404: components['responses']['NotFound'];
      409: components['responses']['Conflict'];
      413: components['responses']['TooLarge'];
      429: components['responses']['RateLimited'];
      503: components['responses']['Unavailable'];
    };
  };
  getPipeline: {
    parameters: {
      query?: {
        /** @description Answers when all has finished, or after this many seconds. */
        wait?: components['parameters']['Wait'];
      };
      header?: never;
      path: {
        id: components['parameters']['Id'];
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description The pipeline. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': components['schemas']['Pipeline'];
        };
      };
      400: components['responses']['BadRequest'];
      401: components['responses']['Unauthorized'];
      403: components['responses']['Forbidden'];
      404: components['responses']['NotFound'];
      429: components['responses']['RateLimited'];
      503: components['responses']['Unavailable'];
    };
  };
  getPipelineOutput: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        id: components['parameters']['Id'];
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description A redirect to a fresh download address. */
      302: {
        headers: {
          Location: string;
          [name: string]: unknown;
        };
        content?: never;
      };
      400: components['responses']['BadRequest'];
      401: components['responses']['Unauthorized'];
      403: components['responses']['Forbidden'];
      404: components['responses']['NotFound'];
      /** @description `output_expired`: the step completed, and its file has expired or was deleted. */
      410: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': components['schemas']['Error'];
        };
      };
      429: components['responses']['RateLimited'];
      503: components['responses']['Unavailable'];
    };
  };
  cancelPipeline: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        id: components['parameters']['Id'];
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description The pipeline, finished. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': components['schemas']['Pipeline'];
        };
      };
      400: components['responses']['BadRequest'];
      401: components['responses']['Unauthorized'];
      403: components['responses']['Forbidden'];
      404: components['responses']['NotFound'];
      429: components['responses']['RateLimited'];
      503: components['responses']['Unavailable'];
    };
  };
  listFiles: {
    parameters: {
      query?: {
        limit?: components['parameters']['Limit'];
        /** @description The `next_cursor` of the page before. */
        cursor?: components['parameters']['Cursor'];
      };
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description A page. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': components['schemas']['FilePage'];
        };
      };
      400: components['responses']['BadRequest'];
      401: components['responses']['Unauthorized'];
      403: components['responses']['Forbidden'];
      429: components['responses']['RateLimited'];
      503: components['responses']['Unavailable'];
    };
  };
  getBulk: {
    parameters: {
      query?: {
        /** @description Answers when all has finished, or after this many seconds. */
        wait?: components['parameters']['Wait'];
      };
      header?: never;
      path: {
        id: components['parameters']['Id'];
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description The bulk. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': components['schemas']['BulkSnapshot'];
        };
      };
      400: components['responses']['BadRequest'];
      401: components['responses']['Unauthorized'];
      403: components['responses']['Forbidden'];
      404: components['responses']['NotFound'];
      429: components['responses']['RateLimited'];
      503: components['responses']['Unavailable'];
    };
  };
  cancelBulk: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        id: components['parameters']['Id'];
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description The bulk, finished. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': components['schemas']['BulkSnapshot'];
        };
      };
      400: components['responses']['BadRequest'];
      401: components['responses']['Unauthorized'];
      403: components['responses']['Forbidden'];
      404: components['responses']['NotFound'];
      429: components['responses']['RateLimited'];
      503: components['responses']['Unavailable'];
    };
  };
  getUsage: {
    parameters: {
      query?: {
        /** @description The first UTC day, such as 2027-01-01. */
        from?: string;
        /** @description The last UTC day. Today by default. */
        to?: string;
      };
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description The usage. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': components['schemas']['Usage'];
        };
      };
      400: components['responses']['BadRequest'];
      401: components['responses']['Unauthorized'];
      403: components['responses']['Forbidden'];
      429: components['responses']['RateLimited'];
      503: components['responses']['Unavailable'];
    };
  };
  listWebhooks: {
    parameters: {
      query?: {
        limit?: components['parameters']['Limit'];
        /** @description The `next_cursor` of the page before. */
        cursor?: components['parameters']['Cursor'];
      };
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Newest first. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': components['schemas']['WebhookList'];
        };
      };
      400: components['responses']['BadRequest'];
      401: components['responses']['Unauthorized'];
      403: components['responses']['Forbidden'];
      429: components['responses']['RateLimited'];
      503: components['responses']['Unavailable'];
    };
  };
  createWebhook: {
    parameters: {
      query?: never;
      header?: never;
      path?: never;
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': components['schemas']['WebhookRequest'];
      };
    };
    responses: {
      /** @description The webhook, with its secret. */
      201: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': components['schemas']['WebhookWithSecret'];
        };
      };
      400: components['responses']['BadRequest'];
      401: components['responses']['Unauthorized'];
      403: components['responses']['Forbidden'];
      413: components['responses']['TooLarge'];
      429: components['responses']['RateLimited'];
      503: components['responses']['Unavailable'];
    };
  };
  deleteWebhook: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        id: components['parameters']['Id'];
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description It is gone. */
      204: {
        headers: {
          [name: string]: unknown;
        };
        content?: never;
      };
      400: components['responses']['BadRequest'];
      401: components['responses']['Unauthorized'];
      403: components['responses']['Forbidden'];
      404: components['responses']['NotFound'];
      429: components['responses']['RateLimited'];
      503: components['responses']['Unavailable'];
    };
  };
  updateWebhook: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        id: components['parameters']['Id'];
      };
      cookie?: never;
    };
    requestBody: {
      content: {
        'application/json': components['schemas']['WebhookChange'];
      };
    };
    responses: {
      /** @description The webhook. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': components['schemas']['Webhook'];
        };
      };
      400: components['responses']['BadRequest'];
      401: components['responses']['Unauthorized'];
      403: components['responses']['Forbidden'];
      404: components['responses']['NotFound'];
      413: components['responses']['TooLarge'];
      429: components['responses']['RateLimited'];
      503: components['responses']['Unavailable'];
    };
  };
  testWebhook: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        id: components['parameters']['Id'];
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description The delivery. */
      202: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': components['schemas']['Delivery'];
        };
      };
      400: components['responses']['BadRequest'];
      401: components['responses']['Unauthorized'];
      403: components['responses']['Forbidden'];
      404: components['responses']['NotFound'];
      413: components['responses']['TooLarge'];
      429: components['responses']['RateLimited'];
      503: components['responses']['Unavailable'];
    };
  };
  rotateWebhookSecret: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        id: components['parameters']['Id'];
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description The webhook, with its new secret. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': components['schemas']['WebhookWithSecret'];
        };
      };
      400: components['responses']['BadRequest'];
      401: components['responses']['Unauthorized'];
      403: components['responses']['Forbidden'];
      404: components['responses']['NotFound'];
      413: components['responses']['TooLarge'];
      429: components['responses']['RateLimited'];
      503: components['responses']['Unavailable'];
    };
  };
  listDeliveries: {
    parameters: {
      query?: {
        limit?: components['parameters']['Limit'];
        /** @description The `next_cursor` of the page before. */
        cursor?: components['parameters']['Cursor'];
      };
      header?: never;
      path: {
        id: components['parameters']['Id'];
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description Newest first. */
      200: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': components['schemas']['DeliveryList'];
        };
      };
      400: components['responses']['BadRequest'];
      401: components['responses']['Unauthorized'];
      403: components['responses']['Forbidden'];
      404: components['responses']['NotFound'];
      429: components['responses']['RateLimited'];
      503: components['responses']['Unavailable'];
    };
  };
  retryDelivery: {
    parameters: {
      query?: never;
      header?: never;
      path: {
        id: components['parameters']['Id'];
        delivery: string;
      };
      cookie?: never;
    };
    requestBody?: never;
    responses: {
      /** @description The delivery. */
      202: {
        headers: {
          [name: string]: unknown;
        };
        content: {
          'application/json': components['schemas']['Delivery'];
        };
      };
      400: components['responses']['BadRequest'];
      401: components['responses']['Unauthorized'];
      403: components['responses']['Forbidden'];
      404: components['responses']['NotFound'];
      413: components['responses']['TooLarge'];
      429: components['responses']['RateLimited'];
      503: components['responses']['Unavailable'];
    };
  };
}
