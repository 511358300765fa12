# Prometheus rules. Remold's docs/operations.md says what to do for each alert.
# A namespace holds one installation. Every API serves remold_scanner_signature_age_seconds and every controller
# remold_controller_leader, so these tell which programs are scraped, whatever their jobs are called.
groups:
  - name: remold
    rules:
      - alert: RemoldDown
        expr: absent(remold_controller_leader) and absent(remold_scanner_signature_age_seconds)
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: Neither Remold's API nor its controller is scraped.

      - alert: RemoldApiDown
        expr: count by (namespace) (remold_controller_leader) unless on (namespace) remold_scanner_signature_age_seconds
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: No replica of Remold's API answers.

      - alert: RemoldNoLeader
        expr: |
          count by (namespace) (remold_scanner_signature_age_seconds)
            unless on (namespace) remold_controller_leader == 1
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: No Remold controller leads, so no conversion starts.

      - alert: RemoldApiErrors
        expr: |
          sum by (namespace) (rate(remold_http_request_duration_seconds_count{status=~"5.."}[5m]))
            / sum by (namespace) (rate(remold_http_request_duration_seconds_count[5m])) > 0.05
        for: 10m
        labels: { severity: critical }
        annotations:
          summary: '{{ $value | humanizePercentage }} of REST calls are answered with a server error.'

      - alert: RemoldScannerDown
        expr: min by (namespace) (remold_scanner_signature_age_seconds) < 0
        for: 10m
        labels: { severity: critical }
        annotations:
          summary: clamd does not answer, so uploads cannot be finalized.

      - alert: RemoldSignaturesStale
        expr: max by (namespace) (remold_scanner_signature_age_seconds) > 3 * 86400
        for: 1h
        labels: { severity: warning }
        annotations:
          summary: clamd's signatures are missing, or more than three days old.

      - alert: RemoldQueueSlow
        expr: max by (namespace, worker_type) (remold_queue_oldest_age_seconds) > 15 * 60
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: The oldest {{ $labels.worker_type }} conversion has waited {{ $value | humanizeDuration }}.

      # Failures that a user's file causes, such as invalid_input, are left out.
      - alert: RemoldConversionsFailing
        expr: |
          (
            sum by (namespace, worker_type) (
              increase(remold_conversions_finished_total{error_code=~"internal_error|converter_unavailable|out_of_memory|timeout"}[15m])
            ) >= 3
          ) / sum by (namespace, worker_type) (increase(remold_conversions_finished_total[15m])) > 0.05
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "{{ $value | humanizePercentage }} of {{ $labels.worker_type }} conversions fail on the service's side."

      - alert: RemoldWorkersLost
        expr: sum by (namespace, worker_type) (increase(remold_attempts_lost_total[15m])) > 5
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: Workers of the {{ $labels.worker_type }} class keep being interrupted.

      - alert: RemoldReconcileErrors
        expr: |
          sum by (namespace, queue) (rate(remold_reconcile_duration_seconds_count{result="error"}[10m]))
            / sum by (namespace, queue) (rate(remold_reconcile_duration_seconds_count[10m])) > 0.1
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: "{{ $value | humanizePercentage }} of the work in the controller's {{ $labels.queue }} queue fails."

      - alert: RemoldFollowUpsPilingUp
        expr: |
          max by (namespace, kind) (remold_follow_up_backlog) > 500
            and max by (namespace, kind) (remold_follow_up_backlog)
              > max by (namespace, kind) (remold_follow_up_backlog offset 15m)
        for: 30m
        labels: { severity: warning }
        annotations:
          summary: The {{ $labels.kind }} backlog has grown for half an hour, to {{ $value }}.
