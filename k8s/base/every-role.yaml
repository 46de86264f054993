# What the three roles' pods have in common.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: every-role
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: sweepyard
  template:
    metadata:
      labels:
        app.kubernetes.io/name: sweepyard
    spec:
      serviceAccountName: sweepyard
      # Services named sweepyard or kafka would set SWEEPYARD_PORT and KAFKA_PORT, which are read as settings.
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: sweepyard
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          envFrom:
            - configMapRef: {name: settings}
            # Credentials for Kafka, S3, the model hub and translation.
            - secretRef: {name: sweepyard-services, optional: true}
          env:
            - name: QUARKUS_DATASOURCE_JDBC_URL
              value: jdbc:postgresql://$(DATABASE_HOST):$(DATABASE_PORT)/$(DATABASE_NAME)?sslmode=$(DATABASE_SSLMODE)
            - name: QUARKUS_DATASOURCE_PASSWORD
              valueFrom:
                secretKeyRef: {name: sweepyard, key: QUARKUS_DATASOURCE_PASSWORD}
            - name: SWEEPYARD_READ_TOKEN
              valueFrom:
                secretKeyRef: {name: sweepyard, key: SWEEPYARD_READ_TOKEN}
          # Five minutes, for a migration or for unpacking libtorch.
          startupProbe:
            httpGet: {path: /q/health/started, port: http}
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: 150
          livenessProbe:
            httpGet: {path: /q/health/live, port: http}
            periodSeconds: 10
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /q/health/ready, port: http}
            periodSeconds: 10
            timeoutSeconds: 5
          volumeMounts:
            - {name: home, mountPath: /var/lib/sweepyard/home}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: home, emptyDir: {}}
        - {name: tmp, emptyDir: {}}
