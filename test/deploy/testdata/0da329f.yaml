AWSTemplateFormatVersion: "2010-09-09"
Transform: AWS::Serverless-2016-10-31
Description: Tempter answers each judge file uploaded to inputs/, and grades submissions/ on a schedule.

Parameters:
  Architecture:
    Type: String
    Default: arm64
    AllowedValues: [arm64, x86_64]
    Description: The functions' processor. It must be the value that `sam build` was given.
  BucketName:
    Type: String
    Default: ""
    AllowedPattern: ^([a-z0-9][a-z0-9-]{1,61}[a-z0-9])?$
    Description: The bucket to create. Empty gives STACK-ACCOUNT-REGION, which needs a short, lower-case stack name.
  AlarmEmail:
    Type: String
    Default: ""
    Description: An address for alarms, if you want them by e-mail.
  GradeSchedule:
    Type: String
    Default: cron(0 2 * * ? *)
    Description: When to grade, as an EventBridge Scheduler expression.
  GradeTimeZone:
    Type: String
    Default: UTC
    Description: The schedule's time zone, such as Europe/Paris.
  GradePrefix:
    Type: String
    Default: ""
    AllowedPattern: ^[^"\\]*$
    Description: Grade only the inputs whose path starts with this, such as week1/. Empty grades all.
  GradeScheduleState:
    Type: String
    Default: ENABLED
    AllowedValues: [ENABLED, DISABLED]
    Description: Whether the schedule starts runs. They can always be started by hand.
  MaxConcurrency:
    Type: Number
    Default: 20
    MinValue: 2
    MaxValue: 1000
    Description: The most copies of each function that its queue may run at once.
  OldVersionDays:
    Type: Number
    Default: 30
    MinValue: 1
    Description: How long an overwritten or deleted object can be recovered.
  LogRetentionDays:
    Type: Number
    Default: 30
    AllowedValues: [1, 3, 7, 14, 30, 60, 90, 180, 365]
    Description: How long logs are kept.

Conditions:
  HasBucketName: !Not [!Equals [!Ref BucketName, ""]]
  HasAlarmEmail: !Not [!Equals [!Ref AlarmEmail, ""]]

Globals:
  Function:
    Runtime: provided.al2023
    Handler: bootstrap
    Architectures: [!Ref Architecture]
    Environment:
      Variables:
        # Empty means AWS. It is declared because `sam local` can override no other variables.
        AWS_ENDPOINT_URL: ""

Resources:
  Bucket:
    Type: AWS::S3::Bucket
    DeletionPolicy: Retain
    UpdateReplacePolicy: Retain
    DependsOn: SolveQueuePolicy # S3 tries the queue as it sets up the notification
    Properties:
      BucketName: !If [HasBucketName, !Ref BucketName, !Sub "${AWS::StackName}-${AWS::AccountId}-${AWS::Region}"]
      BucketEncryption:
        ServerSideEncryptionConfiguration:
          - ServerSideEncryptionByDefault: {SSEAlgorithm: AES256}
      PublicAccessBlockConfiguration:
        BlockPublicAcls: true
        BlockPublicPolicy: true
        IgnorePublicAcls: true
        RestrictPublicBuckets: true
      OwnershipControls:
        Rules: [{ObjectOwnership: BucketOwnerEnforced}]
      VersioningConfiguration: {Status: Enabled}
      LifecycleConfiguration:
        Rules:
          - Id: old-versions
            Status: Enabled
            NoncurrentVersionExpiration: {NoncurrentDays: !Ref OldVersionDays}
            ExpiredObjectDeleteMarker: true
            AbortIncompleteMultipartUpload: {DaysAfterInitiation: 7}
          - Id: working-files
            Status: Enabled
            Prefix: runs/
            ExpirationInDays: 14
            NoncurrentVersionExpiration: {NoncurrentDays: 1}
      NotificationConfiguration:
        QueueConfigurations:
          - Event: s3:ObjectCreated:*
            Queue: !GetAtt SolveQueue.Arn
            Filter:
              S3Key:
                Rules: [{Name: prefix, Value: inputs/}]

  BucketPolicy:
    Type: AWS::S3::BucketPolicy
    DeletionPolicy: Retain
    UpdateReplacePolicy: Retain
    Properties:
      Bucket: !Ref Bucket
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Sid: OnlyTLS
            Effect: Deny
            Principal: "*"
            Action: [s3:*]
            Resource: [!GetAtt Bucket.Arn, !Sub "${Bucket.Arn}/*"]
            Condition:
              Bool: {aws:SecureTransport: "false"}

  # Uploads

  SolveQueue:
    Type: AWS::SQS::Queue
    Properties:
      SqsManagedSseEnabled: true # S3 cannot send under the alias/aws/sqs key
      VisibilityTimeout: 1080 # six times the function's
      MessageRetentionPeriod: 864000
      RedrivePolicy:
        deadLetterTargetArn: !GetAtt SolveDeadLetterQueue.Arn
        maxReceiveCount: 5

  SolveDeadLetterQueue:
    Type: AWS::SQS::Queue
    Properties:
      SqsManagedSseEnabled: true
      MessageRetentionPeriod: 1209600

  SolveQueuePolicy:
    Type: AWS::SQS::QueuePolicy
    Properties:
      Queues: [!Ref SolveQueue]
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Principal: {Service: s3.amazonaws.com}
            Action: [sqs:SendMessage]
            Resource: [!GetAtt SolveQueue.Arn]
            Condition:
              StringEquals: {aws:SourceAccount: !Ref AWS::AccountId}
              ArnEquals:
                # Spelled out, since a reference to the bucket would be a cycle.
                aws:SourceArn: !If
                  - HasBucketName
                  - !Sub arn:${AWS::Partition}:s3:::${BucketName}
                  - !Sub arn:${AWS::Partition}:s3:::${AWS::StackName}-${AWS::AccountId}-${AWS::Region}

  SolveFunction:
    Type: AWS::Serverless::Function
    Metadata:
      BuildMethod: makefile
      ContextPath: !Sub infra/${Architecture} # SAM does not tell make the architecture
    Properties:
      Description: Answers each judge file uploaded to inputs/.
      CodeUri: .
      MemorySize: 1769 # one whole vCPU
      Timeout: 180
      Role: !GetAtt SolveRole.Arn
      LoggingConfig: {LogGroup: !Ref SolveLogs}
      Events:
        Uploads:
          Type: SQS
          Properties:
            Queue: !GetAtt SolveQueue.Arn
            BatchSize: 10
            FunctionResponseTypes: [ReportBatchItemFailures]
            ScalingConfig: {MaximumConcurrency: !Ref MaxConcurrency}

  SolveLogs:
    Type: AWS::Logs::LogGroup
    Properties:
      RetentionInDays: !Ref LogRetentionDays

  SolveRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - {Effect: Allow, Principal: {Service: lambda.amazonaws.com}, Action: sts:AssumeRole}
      Policies:
        - PolicyName: solve
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: [s3:GetObject]
                Resource: [!Sub "${Bucket.Arn}/inputs/*"]
              - Effect: Allow
                Action: [s3:GetObject, s3:PutObject, s3:DeleteObject]
                Resource: [!Sub "${Bucket.Arn}/outputs/*"]
              - Effect: Allow # without it, a missing key is a 403
                Action: [s3:ListBucket]
                Resource: [!GetAtt Bucket.Arn]
              - Effect: Allow
                Action: [sqs:ReceiveMessage, sqs:DeleteMessage, sqs:GetQueueAttributes]
                Resource: [!GetAtt SolveQueue.Arn]
              - Effect: Allow
                Action: [logs:CreateLogStream, logs:PutLogEvents]
                Resource: [!GetAtt SolveLogs.Arn]

  # Grading

  GradeQueue:
    Type: AWS::SQS::Queue
    Properties:
      SqsManagedSseEnabled: true
      VisibilityTimeout: 5400 # six times the function's
      MessageRetentionPeriod: 86400
      RedrivePolicy:
        deadLetterTargetArn: !GetAtt GradeDeadLetterQueue.Arn
        maxReceiveCount: 5

  GradeDeadLetterQueue:
    Type: AWS::SQS::Queue
    Properties:
      SqsManagedSseEnabled: true
      MessageRetentionPeriod: 1209600

  GradeFunction:
    Type: AWS::Serverless::Function
    Metadata:
      BuildMethod: makefile
      ContextPath: !Sub infra/${Architecture}
    Properties:
      Description: Plans, works on and closes grading runs.
      CodeUri: .
      MemorySize: 3008 # for the report of a million files; the most that a new account allows
      Timeout: 900
      Role: !GetAtt GradeRole.Arn
      LoggingConfig: {LogGroup: !Ref GradeLogs}
      Environment:
        Variables:
          BUCKET: !Ref Bucket
          QUEUE_URL: !Ref GradeQueue
      Events:
        Shards:
          Type: SQS
          Properties:
            Queue: !GetAtt GradeQueue.Arn
            BatchSize: 1
            FunctionResponseTypes: [ReportBatchItemFailures]
            ScalingConfig: {MaximumConcurrency: !Ref MaxConcurrency}
        Nightly:
          Type: ScheduleV2
          Properties:
            OmitName: true # or two stacks would collide
            ScheduleExpression: !Ref GradeSchedule
            ScheduleExpressionTimezone: !Ref GradeTimeZone
            State: !Ref GradeScheduleState
            Input: !Sub '{"task": "grade", "time": "<aws.scheduler.scheduled-time>", "prefix": "${GradePrefix}"}'
        Sweep:
          Type: ScheduleV2
          Properties:
            OmitName: true
            ScheduleExpression: rate(1 hour)
            Input: '{"task": "sweep"}'

  GradeLogs:
    Type: AWS::Logs::LogGroup
    Properties:
      RetentionInDays: !Ref LogRetentionDays

  GradeRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - {Effect: Allow, Principal: {Service: lambda.amazonaws.com}, Action: sts:AssumeRole}
      Policies:
        - PolicyName: grade
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: [s3:GetObject]
                Resource: [!Sub "${Bucket.Arn}/inputs/*", !Sub "${Bucket.Arn}/submissions/*"]
              - Effect: Allow
                Action: [s3:GetObject, s3:PutObject, s3:DeleteObject]
                Resource: [!Sub "${Bucket.Arn}/outputs/*", !Sub "${Bucket.Arn}/runs/*"]
              - Effect: Allow
                Action: [s3:GetObject, s3:PutObject]
                Resource: [!Sub "${Bucket.Arn}/reports/*"]
              - Effect: Allow
                Action: [s3:ListBucket]
                Resource: [!GetAtt Bucket.Arn]
              - Effect: Allow
                Action: [sqs:SendMessage, sqs:ReceiveMessage, sqs:DeleteMessage, sqs:GetQueueAttributes]
                Resource: [!GetAtt GradeQueue.Arn]
              - Effect: Allow
                Action: [logs:CreateLogStream, logs:PutLogEvents]
                Resource: [!GetAtt GradeLogs.Arn]

  # Alarms

  AlarmTopic:
    Type: AWS::SNS::Topic

  AlarmSubscription:
    Type: AWS::SNS::Subscription
    Condition: HasAlarmEmail
    Properties:
      TopicArn: !Ref AlarmTopic
      Protocol: email
      Endpoint: !Ref AlarmEmail

  SolveDeadLetterAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: An upload has no result. The solve function's log has the cause; see docs/operating.md.
      Namespace: AWS/SQS
      MetricName: ApproximateNumberOfMessagesVisible
      Dimensions: [{Name: QueueName, Value: !GetAtt SolveDeadLetterQueue.QueueName}]
      Statistic: Maximum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: ignore # an idle queue stops reporting
      AlarmActions: [!Ref AlarmTopic]

  SolveBacklogAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: An upload has waited for over half an hour; see docs/operating.md.
      Namespace: AWS/SQS
      MetricName: ApproximateAgeOfOldestMessage
      Dimensions: [{Name: QueueName, Value: !GetAtt SolveQueue.QueueName}]
      Statistic: Maximum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 1800
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]

  GradeDeadLetterAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: A shard of a grading run failed every try; see docs/operating.md.
      Namespace: AWS/SQS
      MetricName: ApproximateNumberOfMessagesVisible
      Dimensions: [{Name: QueueName, Value: !GetAtt GradeDeadLetterQueue.QueueName}]
      Statistic: Maximum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: ignore
      AlarmActions: [!Ref AlarmTopic]

  GradeIncompleteAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: A grading run was closed as incomplete. Its report names what is missing.
      Namespace: Tempter
      MetricName: incomplete
      Dimensions: [{Name: function, Value: !Ref GradeFunction}]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]

  GradeErrorsAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: Starting or sweeping a grading run failed, or the function crashed; see its log.
      Namespace: AWS/Lambda
      MetricName: Errors
      Dimensions: [{Name: FunctionName, Value: !Ref GradeFunction}]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]

Outputs:
  BucketName:
    Description: Upload to inputs/, and read from outputs/.
    Value: !Ref Bucket
  SolveFunctionName:
    Value: !Ref SolveFunction
  SolveLogGroup:
    Value: !Ref SolveLogs
  SolveQueueUrl:
    Value: !Ref SolveQueue
  SolveDeadLetterQueueUrl:
    Value: !Ref SolveDeadLetterQueue
  SolveDeadLetterQueueArn:
    Description: The source for a redrive.
    Value: !GetAtt SolveDeadLetterQueue.Arn
  GradeFunctionName:
    Description: Invoke it to start a run by hand.
    Value: !Ref GradeFunction
  GradeLogGroup:
    Value: !Ref GradeLogs
  GradeDeadLetterQueueUrl:
    Value: !Ref GradeDeadLetterQueue
  AlarmTopicArn:
    Value: !Ref AlarmTopic
