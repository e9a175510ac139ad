<?xml version="1.0" encoding="utf-8"?>
<ComputeSanitizerOutput>
  <record>
    <kind>Precise</kind>
    <level>Error</level>
    <who>
      <threadIdx>
        <x>35</x>
        <y>0</y>
        <z>0</z>
      </threadIdx>
      <blockIdx>
        <x>1</x>
        <y>0</y>
        <z>0</z>
      </blockIdx>
    </who>
    <what>
      <text>Invalid __global__ read of size 4 bytes is out of bounds</text>
      <space>__global__</space>
      <size>4</size>
      <direction>read</direction>
      <error>out of bounds</error>
      <address>0x7f6500800190</address>
    </what>
    <where>
      <func>difference</func>
      <path>read-past-the-end.cu</path>
      <line>8</line>
      <pc>0x360</pc>
    </where>
  </record>
  <record>
    <kind>Api</kind>
    <what>
      <text>Program hit cudaErrorLaunchFailure (error 719) due to &quot;unspecified launch failure&quot; on CUDA API call to cudaDeviceSynchronize.</text>
      <api>cudaDeviceSynchronize</api>
      <error>cudaErrorLaunchFailure</error>
      <message>unspecified launch failure</message>
      <result>719</result>
    </what>
  </record>
</ComputeSanitizerOutput>
