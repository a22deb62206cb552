Listen 127.0.0.1:8080
Listen 127.0.0.1:8081

# A host that is listed twice counts twice.
<logical_host>
  <name>127.0.0.1</name>   // a remark
  <port>8001</port>
  <conns>2</conns>
</logical_host>
<logical_host> <name>127.0.0.1</name> <port>8001</port> <conns>1</conns> </logical_host>
<logical_host> <name>localhost</name> <port>8002</port> </logical_host>
