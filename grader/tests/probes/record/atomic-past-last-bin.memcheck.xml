<?xml version="1.0" encoding="utf-8"?>
<ComputeSanitizerOutput>
  <record>
    <kind>Precise</kind>
    <level>Error</level>
    <who>
      <threadIdx>
        <x>100</x>
        <y>0</y>
        <z>0</z>
      </threadIdx>
      <blockIdx>
        <x>0</x>
        <y>0</y>
        <z>0</z>
      </blockIdx>
    </who>
    <what>
      <text>Invalid __global__ atomic of size 4 bytes is out of bounds</text>
      <space>__global__</space>
      <size>4</size>
      <direction>atomic</direction>
      <error>out of bounds</error>
      <address>0x7f1324800028</address>
    </what>
    <where>
      <func>__uAtomicAdd</func>
      <pc>0x90</pc>
    </where>
    <deviceStack>
      <frame>
        <func>atomicAdd</func>
        <path>/usr/local/cuda/targets/x86_64-linux/include/device_atomic_functions.hpp</path>
        <line>112</line>
        <pc>0x1a0</pc>
      </frame>
      <frame>
        <func>tally</func>
        <path>atomic-past-last-bin.cu</path>
        <line>7</line>
        <pc>0x540</pc>
      </frame>
    </deviceStack>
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
