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
  ExistingBucket:
    Type: String
    Default: ""
    AllowedPattern: ^([a-z0-9][a-z0-9.-]{1,61}[a-z0-9])?$
    Description: A bucket of this account and region to use instead of a new one. It must send its events to EventBridge.
  BasePrefix:
    Type: String
    Default: ""
    # No wildcard of IAM, and nothing that an event's key or a notification's filter would encode.
    AllowedPattern: ^(/|([A-Za-z0-9_-][A-Za-z0-9_.-]*/)*)$
    ConstraintDescription: must end in a slash, as courses/algo/ does, and its folders' names may hold only letters, digits, _, - and, after the first character, dots
    Description: The folder that holds inputs/ and all the others, with its last slash, such as courses/algo/. Empty is the top of a new bucket, and / that of an existing one.
  KmsKeyArn:
    Type: String
    Default: ""
    AllowedPattern: ^(arn:[a-z-]+:kms:[a-z0-9-]+:[0-9]{12}:key/[A-Za-z0-9-]+)?$
    ConstraintDescription: must be the ARN of a key, since a policy cannot grant one by its alias or ID
    Description: The KMS key that encrypts the existing bucket, or is to encrypt the new one.
  PermissionsBoundary:
    Type: String
    Default: ""
    AllowedPattern: ^(arn:[a-z-]+:iam::[a-z0-9]+:policy/.+)?$
    ConstraintDescription: must be the ARN of a managed policy
    Description: A managed policy to set as the boundary of every role.
  ReportEmail:
    Type: String
    Default: ""
    Description: An address for the message that ends a grading run.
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
  GradeAssignment:
    Type: String
    Default: ""
    AllowedPattern: ^[^"\\]*$
    Description: The title of a scheduled run's scores in the import file, such as Week 1. Empty takes the prefix.
  GradePartial:
    Type: String
    Default: "false"
    AllowedValues: ["true", "false"]
    Description: If true, a scheduled run gives partial credit in every assignment. If false, course.yaml decides.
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
    Description: The most copies of the solve function that each of its two queues may run at once.
  SolveTimeout:
    Type: Number
    Default: 180
    MinValue: 3
    MaxValue: 900
    Description: The seconds that one invocation of the solve function may take.
  MaxSolveMinutes:
    Type: Number
    Default: 600
    MinValue: 0
    Description: The minutes that all invocations together may spend on one upload, before it is given up.
  SolveMemory:
    Type: Number
    Default: 1769
    MinValue: 512
    MaxValue: 10240
    Description: The solve function's memory in MB. Its CPU grows with it, and 1769 is one whole vCPU.
  GradeMemory:
    Type: Number
    Default: 3008
    MinValue: 512
    MaxValue: 10240
    Description: The grade function's memory in MB. The report of a million files needs 3008.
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

Rules:
  OneBucket:
    Assertions:
      - Assert: !Or [!Equals [!Ref BucketName, ""], !Equals [!Ref ExistingBucket, ""]]
        AssertDescription: Give BucketName for a new bucket or ExistingBucket, not both.
  BasePrefixOfAnExistingBucket:
    Assertions:
      - Assert: !Or [!Equals [!Ref ExistingBucket, ""], !Not [!Equals [!Ref BasePrefix, ""]]]
        AssertDescription: Give ExistingBucket a BasePrefix, such as tempter/. BasePrefix=/ lets Tempter take over its top-level inputs/, outputs/ and other folders.
      - Assert: !Or [!Not [!Equals [!Ref ExistingBucket, ""]], !Not [!Equals [!Ref BasePrefix, /]]]
        AssertDescription: BasePrefix=/ is for ExistingBucket. For the top of a new bucket, leave it empty.

Conditions:
  CreatesBucket: !Equals [!Ref ExistingBucket, ""]
  HasExistingBucket: !Not [!Equals [!Ref ExistingBucket, ""]]
  HasBasePrefix: !Not [!Or [!Equals [!Ref BasePrefix, ""], !Equals [!Ref BasePrefix, /]]]
  HasKmsKey: !Not [!Equals [!Ref KmsKeyArn, ""]]
  HasBoundary: !Not [!Equals [!Ref PermissionsBoundary, ""]]
  HasReportEmail: !Not [!Equals [!Ref ReportEmail, ""]]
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
        BASE_PREFIX: !Ref BasePrefix

# CloudFormation has no variables. So a statement on several folders names the bucket
# once in a !Sub, and splits that at the spaces, which BasePrefix cannot hold. P is
# the base prefix, where / stands for none.
Resources:
  Bucket:
    Type: AWS::S3::Bucket
    Condition: CreatesBucket
    DeletionPolicy: RetainExceptOnCreate # or a failed first deploy would block the second
    UpdateReplacePolicy: Retain
    DependsOn: SolveQueuePolicy # S3 tries the queue as it sets up the notification
    Properties:
      BucketName: !If [HasBucketName, !Ref BucketName, !Sub "${AWS::StackName}-${AWS::AccountId}-${AWS::Region}"]
      BucketEncryption:
        ServerSideEncryptionConfiguration:
          - !If
            - HasKmsKey
            - ServerSideEncryptionByDefault: {SSEAlgorithm: "aws:kms", KMSMasterKeyID: !Ref KmsKeyArn}
              BucketKeyEnabled: true
            - ServerSideEncryptionByDefault: {SSEAlgorithm: AES256} # under which equal files have equal ETags
      PublicAccessBlockConfiguration:
        BlockPublicAcls: true
        BlockPublicPolicy: true
        IgnorePublicAcls: true
        RestrictPublicBuckets: true
      OwnershipControls:
        Rules: [{ObjectOwnership: BucketOwnerEnforced}]
      VersioningConfiguration: {Status: Enabled}
      LifecycleConfiguration:
        # A rule a folder, since S3 may refuse rules whose prefixes overlap.
        Rules:
          - Id: old-inputs
            Status: Enabled
            Prefix: !Sub ${BasePrefix}inputs/
            NoncurrentVersionExpiration: {NoncurrentDays: !Ref OldVersionDays}
            ExpiredObjectDeleteMarker: true
            AbortIncompleteMultipartUpload: {DaysAfterInitiation: 7}
          - Id: old-outputs
            Status: Enabled
            Prefix: !Sub ${BasePrefix}outputs/
            NoncurrentVersionExpiration: {NoncurrentDays: !Ref OldVersionDays}
            ExpiredObjectDeleteMarker: true
            AbortIncompleteMultipartUpload: {DaysAfterInitiation: 7}
          - Id: old-submissions
            Status: Enabled
            Prefix: !Sub ${BasePrefix}submissions/
            NoncurrentVersionExpiration: {NoncurrentDays: !Ref OldVersionDays}
            ExpiredObjectDeleteMarker: true
            AbortIncompleteMultipartUpload: {DaysAfterInitiation: 7}
          - Id: old-reports
            Status: Enabled
            Prefix: !Sub ${BasePrefix}reports/
            NoncurrentVersionExpiration: {NoncurrentDays: !Ref OldVersionDays}
            ExpiredObjectDeleteMarker: true
            AbortIncompleteMultipartUpload: {DaysAfterInitiation: 7}
          - Id: old-handouts
            Status: Enabled
            Prefix: !Sub ${BasePrefix}handouts/
            NoncurrentVersionExpiration: {NoncurrentDays: !Ref OldVersionDays}
            ExpiredObjectDeleteMarker: true
            AbortIncompleteMultipartUpload: {DaysAfterInitiation: 7}
          - Id: old-roster
            Status: Enabled
            Prefix: !Sub ${BasePrefix}roster.csv
            NoncurrentVersionExpiration: {NoncurrentDays: !Ref OldVersionDays}
            ExpiredObjectDeleteMarker: true
            AbortIncompleteMultipartUpload: {DaysAfterInitiation: 7}
          - Id: old-roster-workbook
            Status: Enabled
            Prefix: !Sub ${BasePrefix}roster.xlsx
            NoncurrentVersionExpiration: {NoncurrentDays: !Ref OldVersionDays}
            ExpiredObjectDeleteMarker: true
            AbortIncompleteMultipartUpload: {DaysAfterInitiation: 7}
          - Id: old-settings
            Status: Enabled
            Prefix: !Sub ${BasePrefix}course.yaml
            NoncurrentVersionExpiration: {NoncurrentDays: !Ref OldVersionDays}
            ExpiredObjectDeleteMarker: true
            AbortIncompleteMultipartUpload: {DaysAfterInitiation: 7}
          - Id: working-files
            Status: Enabled
            Prefix: !Sub ${BasePrefix}runs/
            ExpirationInDays: 14
            NoncurrentVersionExpiration: {NoncurrentDays: 1}
            AbortIncompleteMultipartUpload: {DaysAfterInitiation: 7}
      NotificationConfiguration:
        EventBridgeConfiguration: {EventBridgeEnabled: true} # for the users' own rules
        QueueConfigurations:
          - Event: s3:ObjectCreated:*
            Queue: !GetAtt SolveQueue.Arn
            Filter:
              S3Key:
                Rules: [{Name: prefix, Value: !Sub "${BasePrefix}inputs/"}]
          - Event: s3:ObjectRemoved:* # which is all that restoring an old version sends
            Queue: !GetAtt SolveQueue.Arn
            Filter:
              S3Key:
                Rules: [{Name: prefix, Value: !Sub "${BasePrefix}inputs/"}]
          - Event: s3:ObjectRestore:Completed
            Queue: !GetAtt SolveQueue.Arn
            Filter:
              S3Key:
                Rules: [{Name: prefix, Value: !Sub "${BasePrefix}inputs/"}]
          - Event: s3:LifecycleExpiration:* # which may end a clash
            Queue: !GetAtt SolveQueue.Arn
            Filter:
              S3Key:
                Rules: [{Name: prefix, Value: !Sub "${BasePrefix}inputs/"}]

  BucketPolicy:
    Type: AWS::S3::BucketPolicy
    Condition: CreatesBucket
    DeletionPolicy: RetainExceptOnCreate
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

  # A rule leaves the existing bucket's notifications and policy as they are.
  UploadRule:
    Type: AWS::Events::Rule
    Condition: HasExistingBucket
    Properties:
      Description: Tells Tempter of each change to its inputs.
      EventPattern:
        source: [aws.s3]
        detail-type: [Object Created, Object Deleted, Object Restore Completed]
        detail:
          bucket:
            name: [!Ref ExistingBucket]
          object:
            key: [{prefix: !If [HasBasePrefix, !Sub "${BasePrefix}inputs/", inputs/]}]
      Targets: [{Id: solve, Arn: !GetAtt SolveQueue.Arn}]

  SolveQueue:
    Type: AWS::SQS::Queue
    Properties:
      SqsManagedSseEnabled: true # S3 cannot send under the alias/aws/sqs key
      # Six times the default SolveTimeout, and above the largest, as Lambda requires.
      VisibilityTimeout: 1080
      MessageRetentionPeriod: 864000
      RedrivePolicy:
        deadLetterTargetArn: !GetAtt SolveDeadLetterQueue.Arn
        maxReceiveCount: 10 # which the function spreads over 85 minutes

  # The parts of heavy files have their own queue, so that no upload waits behind them.
  SolvePartQueue:
    Type: AWS::SQS::Queue
    Properties:
      SqsManagedSseEnabled: true
      VisibilityTimeout: 1080
      MessageRetentionPeriod: 864000
      RedrivePolicy:
        deadLetterTargetArn: !GetAtt SolveDeadLetterQueue.Arn
        maxReceiveCount: 10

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
            Principal: {Service: !If [CreatesBucket, s3.amazonaws.com, events.amazonaws.com]}
            Action: [sqs:SendMessage]
            Resource: [!GetAtt SolveQueue.Arn]
            Condition: !If
              - CreatesBucket
              - StringEquals: {aws:SourceAccount: !Ref AWS::AccountId}
                ArnEquals:
                  # Spelled out, since a reference to the bucket would be a cycle.
                  aws:SourceArn: !If
                    - HasBucketName
                    - !Sub arn:${AWS::Partition}:s3:::${BucketName}
                    - !Sub arn:${AWS::Partition}:s3:::${AWS::StackName}-${AWS::AccountId}-${AWS::Region}
              - ArnEquals: {aws:SourceArn: !GetAtt UploadRule.Arn}

  SolveFunction:
    Type: AWS::Serverless::Function
    Metadata:
      BuildMethod: makefile
      ContextPath: !Sub infra/${Architecture} # SAM does not tell make the architecture
    Properties:
      Description: Answers each judge file uploaded to inputs/.
      CodeUri: .
      MemorySize: !Ref SolveMemory
      Timeout: !Ref SolveTimeout
      Role: !GetAtt SolveRole.Arn
      LoggingConfig: {LogGroup: !Ref SolveLogs}
      Environment:
        Variables:
          # 95% of the memory, which is in MiB. Go then collects garbage before Lambda kills it.
          GOMEMLIMIT: !Sub ${SolveMemory}000000B
          UPLOAD_QUEUE_URL: !Ref SolveQueue
          PART_QUEUE_URL: !Ref SolvePartQueue
          MAX_SOLVE_MINUTES: !Sub ${MaxSolveMinutes}
      Events:
        Uploads:
          Type: SQS
          Properties:
            Queue: !GetAtt SolveQueue.Arn
            BatchSize: 10
            FunctionResponseTypes: [ReportBatchItemFailures]
            ScalingConfig: {MaximumConcurrency: !Ref MaxConcurrency}
        Parts:
          Type: SQS
          Properties:
            Queue: !GetAtt SolvePartQueue.Arn
            BatchSize: 1
            FunctionResponseTypes: [ReportBatchItemFailures]
            ScalingConfig: {MaximumConcurrency: !Ref MaxConcurrency}

  SolveLogs:
    Type: AWS::Logs::LogGroup
    Properties:
      RetentionInDays: !Ref LogRetentionDays

  SolveRole:
    Type: AWS::IAM::Role
    Properties:
      PermissionsBoundary: !If [HasBoundary, !Ref PermissionsBoundary, !Ref AWS::NoValue]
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
                Resource:
                  - !Sub ["arn:${AWS::Partition}:s3:::${B}/${P}inputs/*", {B: !If [CreatesBucket, !Ref Bucket, !Ref ExistingBucket], P: !If [HasBasePrefix, !Ref BasePrefix, ""]}]
              - Effect: Allow
                Action: [s3:GetObject, s3:PutObject, s3:DeleteObject, s3:AbortMultipartUpload]
                Resource: !Split
                  - " "
                  - !Sub
                    - ${Base}outputs/* ${Base}runs/split/* ${Base}runs/progress/* ${Base}runs/failed/*
                    - Base: !Sub ["arn:${AWS::Partition}:s3:::${B}/${P}", {B: !If [CreatesBucket, !Ref Bucket, !Ref ExistingBucket], P: !If [HasBasePrefix, !Ref BasePrefix, ""]}]
              - Effect: Allow # without it, a missing key is a 403
                Action: [s3:ListBucket]
                Resource: [!Sub ["arn:${AWS::Partition}:s3:::${B}", {B: !If [CreatesBucket, !Ref Bucket, !Ref ExistingBucket]}]]
                Condition: !If
                  - HasBasePrefix
                  - StringLike:
                      s3:prefix:
                        - !Sub ${BasePrefix}inputs/*
                        - !Sub ${BasePrefix}outputs/*
                        - !Sub ${BasePrefix}runs/split/*
                        - !Sub ${BasePrefix}runs/failed/*
                  - !Ref AWS::NoValue
              - !If
                - HasKmsKey
                - Effect: Allow
                  Action: [kms:Decrypt, kms:GenerateDataKey]
                  Resource: [!Ref KmsKeyArn]
                  Condition:
                    StringEquals: {kms:ViaService: !Sub "s3.${AWS::Region}.amazonaws.com"}
                - !Ref AWS::NoValue
              - Effect: Allow
                Action: [sqs:ReceiveMessage, sqs:DeleteMessage, sqs:ChangeMessageVisibility, sqs:GetQueueAttributes]
                Resource: [!GetAtt SolveQueue.Arn, !GetAtt SolvePartQueue.Arn]
              - Effect: Allow
                Action: [sqs:SendMessage]
                Resource: [!GetAtt SolvePartQueue.Arn]
              - Effect: Allow
                Action: [logs:CreateLogStream, logs:PutLogEvents]
                Resource: [!GetAtt SolveLogs.Arn]

  # Grading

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
      Description: Grades the course, and publishes the report.
      CodeUri: .
      MemorySize: !Ref GradeMemory
      Timeout: 900
      Role: !GetAtt GradeRole.Arn
      LoggingConfig: {LogGroup: !Ref GradeLogs}
      Environment:
        Variables:
          GOMEMLIMIT: !Sub ${GradeMemory}000000B
          BUCKET: !If [CreatesBucket, !Ref Bucket, !Ref ExistingBucket]
          UPLOAD_QUEUE_URL: !Ref SolveQueue
          REPORT_TOPIC_ARN: !Ref ReportTopic
      EventInvokeConfig:
        MaximumRetryAttempts: 2
        DestinationConfig:
          OnFailure: {Type: SQS, Destination: !GetAtt GradeDeadLetterQueue.Arn}
      Events:
        Nightly:
          Type: ScheduleV2
          Properties:
            OmitName: true # or two stacks would collide
            PermissionsBoundary: !If [HasBoundary, !Ref PermissionsBoundary, !Ref AWS::NoValue]
            ScheduleExpression: !Ref GradeSchedule
            ScheduleExpressionTimezone: !Ref GradeTimeZone
            State: !Ref GradeScheduleState
            Input: !Sub '{"task": "grade", "time": "<aws.scheduler.scheduled-time>", "prefix": "${GradePrefix}", "assignment": "${GradeAssignment}", "partial": ${GradePartial}, "scheduled": true}'

  GradeLogs:
    Type: AWS::Logs::LogGroup
    Properties:
      RetentionInDays: !Ref LogRetentionDays

  GradeRole:
    Type: AWS::IAM::Role
    Properties:
      PermissionsBoundary: !If [HasBoundary, !Ref PermissionsBoundary, !Ref AWS::NoValue]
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
                Resource: !Split
                  - " "
                  - !Sub
                    - ${Base}inputs/* ${Base}submissions/* ${Base}roster.csv ${Base}roster.xlsx ${Base}course.yaml
                    - Base: !Sub ["arn:${AWS::Partition}:s3:::${B}/${P}", {B: !If [CreatesBucket, !Ref Bucket, !Ref ExistingBucket], P: !If [HasBasePrefix, !Ref BasePrefix, ""]}]
              - Effect: Allow
                Action: [s3:GetObject, s3:PutObject, s3:DeleteObject, s3:AbortMultipartUpload]
                Resource:
                  - !Sub ["arn:${AWS::Partition}:s3:::${B}/${P}outputs/*", {B: !If [CreatesBucket, !Ref Bucket, !Ref ExistingBucket], P: !If [HasBasePrefix, !Ref BasePrefix, ""]}]
              - Effect: Allow
                Action: [s3:GetObject, s3:PutObject, s3:AbortMultipartUpload]
                Resource: !Split
                  - " "
                  - !Sub
                    - ${Base}reports/* ${Base}runs/reports/*
                    - Base: !Sub ["arn:${AWS::Partition}:s3:::${B}/${P}", {B: !If [CreatesBucket, !Ref Bucket, !Ref ExistingBucket], P: !If [HasBasePrefix, !Ref BasePrefix, ""]}]
              - Effect: Allow
                Action: [s3:ListBucket]
                Resource: [!Sub ["arn:${AWS::Partition}:s3:::${B}", {B: !If [CreatesBucket, !Ref Bucket, !Ref ExistingBucket]}]]
                Condition: !If
                  - HasBasePrefix
                  - StringLike:
                      s3:prefix:
                        - !Sub ${BasePrefix}inputs/*
                        - !Sub ${BasePrefix}submissions/*
                        - !Sub ${BasePrefix}outputs/*
                        - !Sub ${BasePrefix}reports/*
                        - !Sub ${BasePrefix}runs/reports/*
                        - !Sub ${BasePrefix}roster.csv
                        - !Sub ${BasePrefix}roster.xlsx
                        - !Sub ${BasePrefix}course.yaml
                  - !Ref AWS::NoValue
              - !If
                - HasKmsKey
                - Effect: Allow
                  Action: [kms:Decrypt, kms:GenerateDataKey]
                  Resource: [!Ref KmsKeyArn]
                  Condition:
                    StringEquals: {kms:ViaService: !Sub "s3.${AWS::Region}.amazonaws.com"}
                - !Ref AWS::NoValue
              - Effect: Allow
                Action: [sns:Publish]
                Resource: [!Ref ReportTopic]
              - Effect: Allow # for an input that is too slow to solve during a run, and for a run that fails
                Action: [sqs:SendMessage]
                Resource: [!GetAtt SolveQueue.Arn, !GetAtt GradeDeadLetterQueue.Arn]
              - Effect: Allow
                Action: [logs:CreateLogStream, logs:PutLogEvents]
                Resource: [!GetAtt GradeLogs.Arn]

  ReportTopic:
    Type: AWS::SNS::Topic

  ReportSubscription:
    Type: AWS::SNS::Subscription
    Condition: HasReportEmail
    Properties:
      TopicArn: !Ref ReportTopic
      Protocol: email
      Endpoint: !Ref ReportEmail

  # People

  StaffPolicy:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      Description: Lets staff run a course in Tempter's folders.
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: [s3:GetObject, s3:PutObject, s3:DeleteObject, s3:AbortMultipartUpload]
            Resource: !Split
              - " "
              - !Sub
                - ${Base}inputs/* ${Base}outputs/* ${Base}submissions/* ${Base}reports/* ${Base}handouts/* ${Base}roster.csv ${Base}roster.xlsx ${Base}course.yaml
                - Base: !Sub ["arn:${AWS::Partition}:s3:::${B}/${P}", {B: !If [CreatesBucket, !Ref Bucket, !Ref ExistingBucket], P: !If [HasBasePrefix, !Ref BasePrefix, ""]}]
          - Effect: Allow
            Action: [s3:GetObject]
            Resource:
              - !Sub ["arn:${AWS::Partition}:s3:::${B}/${P}runs/progress/*", {B: !If [CreatesBucket, !Ref Bucket, !Ref ExistingBucket], P: !If [HasBasePrefix, !Ref BasePrefix, ""]}]
          - Effect: Allow # for tempter retry, as is the next
            Action: [s3:GetObject, s3:DeleteObject]
            Resource:
              - !Sub ["arn:${AWS::Partition}:s3:::${B}/${P}runs/failed/*", {B: !If [CreatesBucket, !Ref Bucket, !Ref ExistingBucket], P: !If [HasBasePrefix, !Ref BasePrefix, ""]}]
          - Effect: Allow
            Action: [sqs:SendMessage]
            Resource: [!GetAtt SolveQueue.Arn]
          - Effect: Allow
            Action: [s3:ListBucket]
            Resource: [!Sub ["arn:${AWS::Partition}:s3:::${B}", {B: !If [CreatesBucket, !Ref Bucket, !Ref ExistingBucket]}]]
            Condition: !If
              - HasBasePrefix
              - StringLike:
                  s3:prefix:
                    - !Sub ${BasePrefix}*
              - !Ref AWS::NoValue
          - !If
            - HasKmsKey
            - Effect: Allow
              Action: [kms:Decrypt, kms:GenerateDataKey]
              Resource: [!Ref KmsKeyArn]
              Condition:
                StringEquals: {kms:ViaService: !Sub "s3.${AWS::Region}.amazonaws.com"}
            - !Ref AWS::NoValue

  UploaderPolicy:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      Description: Lets people upload inputs to Tempter and read their results.
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow # no reading: the official answers lie among the inputs
            Action: [s3:PutObject, s3:AbortMultipartUpload]
            Resource:
              - !Sub ["arn:${AWS::Partition}:s3:::${B}/${P}inputs/*", {B: !If [CreatesBucket, !Ref Bucket, !Ref ExistingBucket], P: !If [HasBasePrefix, !Ref BasePrefix, ""]}]
          - Effect: Allow
            Action: [s3:GetObject]
            Resource: !Split
              - " "
              - !Sub
                - ${Base}outputs/* ${Base}runs/progress/* ${Base}runs/failed/*
                - Base: !Sub ["arn:${AWS::Partition}:s3:::${B}/${P}", {B: !If [CreatesBucket, !Ref Bucket, !Ref ExistingBucket], P: !If [HasBasePrefix, !Ref BasePrefix, ""]}]
          - Effect: Deny # the students' personal inputs, and their answers
            Action: [s3:GetObject, s3:PutObject, s3:AbortMultipartUpload]
            Resource: !Split
              - " "
              - !Sub
                - ${Base}inputs/students/* ${Base}outputs/students/*
                - Base: !Sub ["arn:${AWS::Partition}:s3:::${B}/${P}", {B: !If [CreatesBucket, !Ref Bucket, !Ref ExistingBucket], P: !If [HasBasePrefix, !Ref BasePrefix, ""]}]
          - Effect: Allow
            Action: [s3:ListBucket]
            Resource: [!Sub ["arn:${AWS::Partition}:s3:::${B}", {B: !If [CreatesBucket, !Ref Bucket, !Ref ExistingBucket]}]]
            Condition:
              StringLike:
                s3:prefix: !Split
                  - " "
                  - !Sub ["${P}inputs/* ${P}outputs/* ${P}runs/progress/* ${P}runs/failed/*", {P: !If [HasBasePrefix, !Ref BasePrefix, ""]}]
          - !If
            - HasKmsKey
            - Effect: Allow
              Action: [kms:Decrypt, kms:GenerateDataKey]
              Resource: [!Ref KmsKeyArn]
              Condition:
                StringEquals: {kms:ViaService: !Sub "s3.${AWS::Region}.amazonaws.com"}
            - !Ref AWS::NoValue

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

  UploadRuleAlarm:
    Type: AWS::CloudWatch::Alarm
    Condition: HasExistingBucket
    Properties:
      AlarmDescription: EventBridge could not queue an upload, which so has no result; see docs/operating.md.
      Namespace: AWS/Events
      MetricName: FailedInvocations
      Dimensions: [{Name: RuleName, Value: !Ref UploadRule}]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]

  # A message that keeps failing is tried after 0.5, 1.5, 3.5 and 7.5 minutes. The age of its
  # queue cannot show that, since SQS leaves out a message that has been received three times.
  SolveFailuresAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: Uploads keep failing. tempter status has the error; see docs/operating.md.
      Namespace: Tempter
      MetricName: failed
      Dimensions: [{Name: function, Value: !Ref SolveFunction}]
      Statistic: Sum
      Period: 60
      EvaluationPeriods: 10
      DatapointsToAlarm: 3
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]

  SolveErrorsAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: The solve function keeps crashing, or cannot start; see its log.
      Namespace: AWS/Lambda
      MetricName: Errors
      Dimensions: [{Name: FunctionName, Value: !Ref SolveFunction}]
      Statistic: Sum
      Period: 60
      EvaluationPeriods: 15
      DatapointsToAlarm: 2
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]

  SolveDeadLetterAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: An upload failed every try. tempter status has the error; see docs/operating.md.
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

  SolvePartBacklogAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: A part of a heavy file has waited for over two hours; see docs/operating.md.
      Namespace: AWS/SQS
      MetricName: ApproximateAgeOfOldestMessage
      Dimensions: [{Name: QueueName, Value: !GetAtt SolvePartQueue.QueueName}]
      Statistic: Maximum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 7200 # one file may keep the queue busy for over half an hour
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]

  SolveUnfinishedAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: An upload was given up at a limit of time. Its .err says what to raise.
      Namespace: Tempter
      MetricName: unfinished
      Dimensions: [{Name: function, Value: !Ref SolveFunction}]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]

  GradeDeadLetterAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: A grading run failed every try; see docs/operating.md.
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
      AlarmDescription: A grading run was incomplete. Its report names what is missing.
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
      AlarmDescription: One try at a grading run failed, or the function crashed; see its log.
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
  Location:
    Description: What the command line takes. Upload to its inputs/, and read from its outputs/.
    Value: !Sub ["s3://${B}/${P}", {B: !If [CreatesBucket, !Ref Bucket, !Ref ExistingBucket], P: !If [HasBasePrefix, !Ref BasePrefix, ""]}]
  BucketName:
    Condition: CreatesBucket
    Description: The bucket that the stack created.
    Value: !Ref Bucket
  SolveFunctionName:
    Value: !Ref SolveFunction
  SolveLogGroup:
    Value: !Ref SolveLogs
  SolveQueueUrl:
    Description: What tempter retry takes as --queue.
    Value: !Ref SolveQueue
  SolvePartQueueUrl:
    Value: !Ref SolvePartQueue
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
  ReportTopicArn:
    Description: Gets a message when a grading run ends.
    Value: !Ref ReportTopic
  StaffPolicyArn:
    Description: Attach it to those who set inputs and grade.
    Value: !Ref StaffPolicy
  UploaderPolicyArn:
    Description: Attach it to those who only upload inputs and read their results.
    Value: !Ref UploaderPolicy
